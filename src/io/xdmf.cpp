// VTK lays a 2D mesh in the y-z plane, and loses the cell fields of a 3D mesh without depth. So a
// 2D mesh is described as a slab one cell thick, with the same nodes on both of its faces.
#include "io/xdmf.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <string>
#include <string_view>

#include "core/file.h"
#include "io/openpmd.h"

namespace whorl::io {
namespace {

using fmt::arg;

constexpr std::string_view document = R"(<?xml version="1.0" encoding="UTF-8"?>
<Xdmf Version="2.0">
  <Domain>
    <Grid Name="{name}" GridType="Uniform">
      <Time Value="{time}"/>{content}
    </Grid>
  </Domain>
</Xdmf>
)";

constexpr std::string_view mesh_shape = R"(
      <Topology TopologyType="3DCoRectMesh" Dimensions="{nodes}"/>
      <Geometry GeometryType="ORIGIN_DXDYDZ">
        <DataItem Format="XML" Precision="8" Dimensions="3">{origin}</DataItem>
        <DataItem Format="XML" Precision="8" Dimensions="3">{spacing}</DataItem>
      </Geometry>)";

constexpr std::string_view cloud_shape = R"(
      <Topology TopologyType="Polyvertex" NumberOfElements="{count}" NodesPerElement="1"/>
      <Geometry GeometryType="XYZ">
        {components}
      </Geometry>)";

/// VTK fails on an array of no length, so this has one point, which belongs to no cell.
constexpr std::string_view empty_cloud = R"(
      <Topology TopologyType="Polyvertex" NumberOfElements="0" NodesPerElement="1"/>
      <Geometry GeometryType="XYZ">
        <DataItem Format="XML" Dimensions="1 3">0 0 0</DataItem>
      </Geometry>)";

constexpr std::string_view interleaved =
    R"xml(<DataItem ItemType="Function" Function="JOIN($0, $1, {third})" Precision="8" Dimensions="{count} 3">
        {components}
        </DataItem>)xml";

constexpr std::string_view attribute = R"(
      <Attribute Name="{name}" AttributeType="{type}" Center="{centre}">
        {values}
      </Attribute>)";

constexpr std::string_view stored_item =
    R"(<DataItem Format="HDF" Precision="8" Dimensions="{shape}">{source}</DataItem>)";

constexpr std::string_view on_both_faces =
    R"xml(<DataItem ItemType="Function" Function="JOIN($0 ; $1)" Precision="8" Dimensions="{shape}">
          {face}
          {face}
        </DataItem>)xml";

std::string escaped(std::string_view text) {
    std::string result;
    for (const char c : text) {
        switch (c) {
            case '&': result += "&amp;"; break;
            case '<': result += "&lt;"; break;
            case '>': result += "&gt;"; break;
            case '"': result += "&quot;"; break;
            default: result += c;
        }
    }
    return result;
}

Mesh in_3d(Mesh mesh) {
    while (mesh.size() < 3) mesh.push_back({.cells = 1, .origin = 0, .spacing = mesh[0].spacing});
    return mesh;
}

std::string dimensions(const Mesh& mesh, Centering centering) {
    return fmt::format("{}", fmt::join(shape_of(mesh, centering), " "));
}

std::string z_y_x(const Mesh& mesh, double Axis::*property) {
    return fmt::format("{} {} {}", mesh[2].*property, mesh[1].*property, mesh[0].*property);
}

/// Readers trim this and split it at colons. `./` protects a name's leading blanks, and naming the
/// domain, FILE, protects its own colons.
std::string source(const std::string& file, const std::string& dataset) {
    const bool has_colon = file.find(':') != std::string::npos;
    return escaped(fmt::format("{}./{}:{}", has_colon ? "FILE:" : "", file, dataset));
}

std::string values(const Mesh& mesh, Centering centering, const std::string& source) {
    const auto item = [&](const Mesh& covered) {
        return fmt::format(stored_item, arg("shape", dimensions(covered, centering)),
                           arg("source", source));
    };
    if (mesh.size() == 3 || centering == Centering::cell) return item(in_3d(mesh));
    return fmt::format(on_both_faces, arg("shape", dimensions(in_3d(mesh), centering)),
                       arg("face", item(mesh)));
}

std::string describe_mesh(const std::string& file, const Snapshot& snapshot) {
    const Mesh mesh = in_3d(snapshot.mesh);
    std::string text = fmt::format(mesh_shape, arg("nodes", dimensions(mesh, Centering::node)),
                                   arg("origin", z_y_x(mesh, &Axis::origin)),
                                   arg("spacing", z_y_x(mesh, &Axis::spacing)));
    for (const auto& [name, centering, is_signed] : snapshot.fields) {
        const std::string dataset = source(file, meshes_path(snapshot.step) + name);
        text += fmt::format(attribute, arg("name", escaped(name)), arg("type", "Scalar"),
                            arg("centre", centering == Centering::cell ? "Cell" : "Node"),
                            arg("values", values(snapshot.mesh, centering, dataset)));
    }
    return text;
}

std::string describe_spheres(const std::string& file, std::int64_t step, const Spheres& spheres) {
    if (spheres.count == 0) return std::string(empty_cloud);
    const auto values_in = [&](const Spheres::Record& record) {
        std::vector<std::string> items;
        for (std::size_t n = 0; n < record.columns.size(); ++n) {
            const std::string dataset = species_path(step, spheres.species) + record.path(n);
            items.push_back(fmt::format(stored_item, arg("shape", spheres.count),
                                        arg("source", source(file, dataset))));
        }
        if (items.size() == 1) return items.front();
        // VTK's points and vectors always have three components.
        return fmt::format(interleaved, arg("count", spheres.count),
                           arg("third", items.size() == 3 ? "$2" : "0 * $0"),
                           arg("components", fmt::join(items, "\n        ")));
    };
    std::string text = fmt::format(cloud_shape, arg("count", spheres.count),
                                   arg("components", values_in(spheres.record("position"))));
    for (const Spheres::Record& record : spheres.records) {
        if (record.name == "position") continue;
        const bool is_vector = record.columns.size() > 1;
        text += fmt::format(attribute, arg("name", escaped(record.name)),
                            arg("type", is_vector ? "Vector" : "Scalar"), arg("centre", "Node"),
                            arg("values", values_in(record)));
    }
    return text;
}

}  // namespace

std::filesystem::path xdmf_path(const std::filesystem::path& saved) {
    return std::filesystem::path(saved).replace_extension(".xdmf");
}

void write_xdmf(const std::filesystem::path& saved, const Snapshot& snapshot) {
    const auto& spheres = snapshot.spheres;
    const std::string content = spheres
                                    ? describe_spheres(saved.filename(), snapshot.step, *spheres)
                                    : describe_mesh(saved.filename(), snapshot);
    write_whole(xdmf_path(saved),
                fmt::format(document, arg("name", spheres ? spheres->species : "mesh"),
                            arg("time", snapshot.time), arg("content", content)));
}

}  // namespace whorl::io
