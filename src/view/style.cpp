#include "view/style.h"

#include <algorithm>

#include "view/figure.h"

namespace whorl::view {

std::string Style::title() const {
    return is_logarithmic ? field.name + ", log scale" : field.name;
}

Scale Style::scale_for(const Reach& values) const {
    if (!is_logarithmic) {
        return range ? Scale(range->low, range->high) : Scale::covering(values, field.is_signed);
    }
    if (range) return Scale::logarithmic(range->low, range->high);
    return values.high > 0 ? Scale::logarithmic(values.least_positive, values.high)
                           : Scale::logarithmic(1, 10);
}

void Framing::cover(std::span<const double> more_values, std::string_view caption) {
    values.cover(more_values);
    caption_width = std::max(caption_width, label.width(caption));
}

ColourMap map_for(const Scale& scale) {
    return scale.is_centred_on_zero() ? ColourMap::diverging() : ColourMap::sequential();
}

}  // namespace whorl::view
