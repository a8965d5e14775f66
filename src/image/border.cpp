#include "image/border.hpp"

#include "image/border.cl.hpp"

namespace pinion {

Defines border_defines(bool wide_index) {
    Defines defines;
    defines.add("INDEX", wide_index ? "long" : "int").add(border_cl);
    return defines;
}

}  // namespace pinion
