#include "lang/value.hpp"
