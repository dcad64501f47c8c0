find_package(Freetype REQUIRED)
find_file(WHORL_FONT DejaVuSans.ttf REQUIRED
    PATH_SUFFIXES share/fonts/truetype/dejavu share/fonts/dejavu-sans-fonts fonts
    DOC "The TrueType font that is built in for the text of pictures")

whorl_room(view colour_map.cpp curves.cpp figure.cpp lettering.cpp links.cpp picture.cpp
    plot.cpp resample.cpp scale.cpp spheres.cpp style.cpp)
target_sources(whorl_view PRIVATE link_plan.cpp)
whorl_embed(whorl_view font ${WHORL_FONT})
target_link_libraries(whorl_view PUBLIC whorl_io PRIVATE Freetype::Freetype)
