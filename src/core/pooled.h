// Values that are not plain travel between ranks as they would go into a checkpoint.
#pragma once

#include <vector>

#include "core/archive.h"
#include "core/ranks.h"

namespace whorl {

/// The first rank gets that of each rank, and the others none.
template <class T>
std::vector<T> gather_archived(Ranks& ranks, T own) {
    const Json listed = Archive::write([&](Archive& archive) { archive("", own); });
    std::vector<T> all;
    for (const auto& bytes : ranks.gather(Json::to_cbor(listed))) {
        if (!ranks.is_first()) break;
        Archive::read(Json::from_cbor(bytes),
                      [&](Archive& archive) { archive("", all.emplace_back()); });
    }
    return all;
}

/// Every rank gets its value with all the others `merge`d into it.
template <class T>
T merge_over(Ranks& ranks, T own) {
    if (ranks.is_alone()) return own;
    T all;
    for (const T& part : gather_archived(ranks, std::move(own))) all.merge(part);
    const auto list = [&](Archive& archive) { archive("", all); };
    Archive::read(Json::from_cbor(ranks.broadcast(Json::to_cbor(Archive::write(list)))), list);
    return all;
}

}  // namespace whorl
