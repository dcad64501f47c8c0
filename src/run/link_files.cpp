#include "run/link_files.h"

#include "io/table.h"

namespace whorl::runner {

void write_link_table(const std::filesystem::path& path, const LinkLoads& loads) {
    const auto fill = [&](std::size_t row, io::RowWriter& writer) {
        const LinkLoads::Link& link = loads.links[row];
        for (const int number : {link.subnet, link.router, link.port}) writer.integer(number);
        writer.field() += link.leads_to_node ? "node" : "router";
        writer.integer(link.target);
        writer.real(link.load);
        writer.integer(link.is_dead ? 1 : 0);
    };
    io::write_table(path,
                    {.head = "subnet,router,port,leads_to,target,load,dead\n",
                     .rows = loads.links.size(),
                     .fill = fill},
                    1, [] {});
}

}  // namespace whorl::runner
