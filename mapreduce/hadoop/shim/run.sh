#!/bin/sh
# Starts the shipped program with the shipped loader and libraries, whatever the worker has installed.
here=${0%/*}
exec "$here/loader" --library-path "$here/lib" "$here/nutch" "$@"
