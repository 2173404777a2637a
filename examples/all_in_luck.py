"""All-in luck: the actual payouts of seat 1, less its expected payouts, over a file of hands.

The file has a hand and a stake for each seat, and a column called won.
"""

import csv
import io
import subprocess
import sys
from pathlib import Path

path = sys.argv[1] if len(sys.argv) > 1 else Path(__file__).with_name("deals.csv")

# The command identifies the columns, and adds the expected payouts.
command = [sys.executable, "-m", "pokereval", "equity", "--file", path]
process = subprocess.run(command, stdout=subprocess.PIPE, encoding="utf-8-sig", errors="replace")
if process.returncode:
    sys.exit(process.returncode)

rows = csv.reader(io.StringIO(process.stdout))
header = next(row for row in rows if "equity1" in row)  # titles may come first
headings = [heading.strip().lower() for heading in header]
if not {"expected_payout1", "won"} <= set(headings):
    sys.exit("the file needs the columns stake1, stake2 and so on, and won")
deals = [deal for row in rows if (deal := dict(zip(headings, row)))["expected_payout1"]]

expected_total = sum(float(deal["expected_payout1"]) for deal in deals)
try:
    won_total = sum(float(deal["won"].strip("$€£ ") or 0) for deal in deals)
except ValueError as error:
    sys.exit(f"the column won must hold plain amounts, such as 1000.50: {error}")
luck = won_total - expected_total
print(f"won {won_total:,.1f}, expected {expected_total:,.1f}: luck {luck:+,.1f}")
