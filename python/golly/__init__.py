"""Golly's scripting commands, carried out by lifescope. Golly's own manual describes each."""

import sys as _sys

from lifescope import _native

globals().update(_native.golly_commands())

# Scripts expect to find the `glife` of an installed Golly.
_sys.path += _native.module_folders([])
