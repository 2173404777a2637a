"""A button's range against the big blind's on one flop: what each hits, and who is ahead."""

import argparse
from pathlib import Path

import pokereval as pe

BOARD = "Ks9h4h"
BUTTON = "22+,A2s+,K2s+,Q4s+,J6s+,T6s+,96s+,85s+,75s+,64s+,54s,A3o+,K8o+,Q9o+,J9o+,T8o+,98o"
BIG_BLIND = "55%!(TT+,AJs+,AQo+,KQs)"  # it would have raised the excluded hands

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("image_path", nargs="?", type=Path, help="save a plot here, such as plot.png")
parser.add_argument("--overwrite", action="store_true", help="replace image_path if it exists")
arguments = parser.parse_args()
image_path = arguments.image_path
if image_path and not image_path.suffix:  # Matplotlib would add one, after the check below.
    image_path = image_path.with_suffix(".png")
if image_path and image_path.exists() and not arguments.overwrite:
    parser.error(f"{image_path} exists; choose another path, or pass --overwrite")

print(pe.hits(BUTTON, BOARD), end="\n\n")

for name in ("two-pair+", "top-pair", "flush-draw"):
    button_share = pe.hits(BUTTON, BOARD).share[name]
    blind_share = pe.hits(BIG_BLIND, BOARD).share[name]
    print(f"{name}: the button has {button_share:.1%}, and the big blind {blind_share:.1%}")

calling_range = f"({BIG_BLIND})&(@middle-pair+,@flush-draw,@gutshot)"
before_call = pe.equity([BUTTON, BIG_BLIND], BOARD)
after_call = pe.equity([BUTTON, calling_range], BOARD)
print(
    f"the button has {before_call.equity[0]:.1%} now, "
    f"and {after_call.equity[0]:.1%} once it is called"
)

if image_path:
    before_call.by_combo(0).plot().savefig(image_path, dpi=80)
