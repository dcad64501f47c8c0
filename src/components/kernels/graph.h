// The kernels of Forest.
#include "components/kernels/graph_arcs.h"
#include "components/kernels/graph_edges.h"
#include "components/kernels/graph_vertices.h"
