#!/usr/bin/env bash
# make_portable.sh PREFIX STATIC_TTT: makes the programs installed in PREFIX run on a system that has
# none of their libraries, and an older C library. Some of those have no static form, so all are
# copied in, and each program is started through the loader that belongs with them.
set -euo pipefail
cd "$1"
runtime=lib/ttt/runtime
notices=share/doc/ttt/bundled
mkdir -p $runtime/{libraries,loaders,programs} $notices
install -s "$2" bin/ttt

for name in lc2 ttt-load ttt-server; do
  mv "bin/$name" $runtime/programs
  ldd "$runtime/programs/$name" | grep -o '/[^ ]*' | while read -r library; do
    cp -L "$library" $runtime/libraries
    package=$(dpkg-query -S "*/$(basename "$(readlink -f "$library")")" | sed -n '1s/[:,].*//p')
    cp "/usr/share/doc/$package/copyright" "$notices/$package.copyright" 2>/dev/null || true
  done
  # The loader goes by the program's name, so that ps and pkill do.
  ln -s "../libraries/$(basename $runtime/libraries/ld-*)" "$runtime/loaders/$name"
  cat >"bin/$name" <<END
#!/bin/sh
runtime=\$(dirname "\$(readlink -f "\$0")")/../$runtime
exec "\$runtime/loaders/$name" --library-path "\$runtime/libraries" "\$runtime/programs/$name" "\$@"
END
  chmod +x "bin/$name"
done
