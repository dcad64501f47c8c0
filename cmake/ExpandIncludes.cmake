# cmake -DROOT=dir -DSOURCE=file -DWITH_CPU=bool -DOUTPUT=file -DDEPFILE=file -P ExpandIncludes.cmake
#
# Writes SOURCE as one text, with its quoted includes, which are relative to ROOT, in place. System
# headers and the CPU's own files (cpu.h, *_cpu.h) are left out, unless it is WITH_CPU.
# Conditions are not evaluated, since they depend on the device.
cmake_minimum_required(VERSION 3.22)

# Appends `path` to OUTPUT. The variable `present` lists the guarded files that need no second
# copy: those that have been included outside any condition.
function(expand path)
    set_property(GLOBAL APPEND PROPERTY inputs "${path}")
    file(READ "${path}" rest)
    string(PREPEND rest "\n")
    cmake_path(RELATIVE_PATH path BASE_DIRECTORY "${ROOT}" OUTPUT_VARIABLE name)
    set(line 0)
    set(open_conditions 0)
    if(rest MATCHES "\n#ifndef [A-Z0-9_]+_H\n#define [A-Z0-9_]+_H\n")
        list(APPEND present "${path}")
        set(open_conditions -1)
    endif()

    file(APPEND "${OUTPUT}" "\n#line 1 \"${name}\"")
    while(rest MATCHES "\n *# *(include|if|el|endif)([^\n]*)")
        set(directive "${CMAKE_MATCH_0}")
        set(keyword "${CMAKE_MATCH_1}")
        set(operand "${CMAKE_MATCH_2}")
        string(FIND "${rest}" "${directive}" begin)
        string(LENGTH "${directive}" length)
        math(EXPR end "${begin} + ${length}")
        string(SUBSTRING "${rest}" 0 ${begin} before)
        string(SUBSTRING "${rest}" ${end} -1 rest)
        string(REGEX REPLACE "[^\n]+" "" breaks "${before}${directive}")
        string(LENGTH "${breaks}" lines)
        math(EXPR line "${line} + ${lines}")

        file(APPEND "${OUTPUT}" "${before}")
        if(NOT keyword STREQUAL "include" OR (WITH_CPU AND operand MATCHES "<"))
            file(APPEND "${OUTPUT}" "${directive}")
        elseif((WITH_CPU OR NOT operand MATCHES "[\"/_]cpu\\.h\"") AND operand MATCHES "\"(.+)\"")
            set(included "${ROOT}/${CMAKE_MATCH_1}")
            set(present_before "${present}")
            if(NOT included IN_LIST present)
                expand("${included}")
            endif()
            if(open_conditions GREATER 0)
                set(present "${present_before}")
            endif()
        endif()

        if(keyword STREQUAL "if")
            math(EXPR open_conditions "${open_conditions} + 1")
        elseif(keyword STREQUAL "endif")
            math(EXPR open_conditions "${open_conditions} - 1")
        endif()
        # After the end of a branch too, because the compiler obeys no #line in one that it skips.
        if(NOT directive MATCHES "\\\\$")
            math(EXPR next_line "${line} + 1")
            file(APPEND "${OUTPUT}" "\n#line ${next_line} \"${name}\"")
        endif()
    endwhile()
    file(APPEND "${OUTPUT}" "${rest}")
    set(present "${present}" PARENT_SCOPE)
endfunction()

file(WRITE "${OUTPUT}" "")
expand("${SOURCE}")

get_property(inputs GLOBAL PROPERTY inputs)
list(REMOVE_DUPLICATES inputs)
string(REPLACE " " "\\ " rule "${OUTPUT}:;${inputs}")
list(JOIN rule " " rule)
file(WRITE "${DEPFILE}" "${rule}\n")
