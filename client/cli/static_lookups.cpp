// Only in the ttt that is one file. A static C library would load the machine's own modules for
// looking up names, and crash if they were built for another version. These sources are built in.
#include <nss.h>

namespace {

[[gnu::constructor]] void use_built_in_lookups() {
  __nss_configure_lookup("hosts", "files dns");
  __nss_configure_lookup("passwd", "files");
}

}  // namespace
