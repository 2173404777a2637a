"""Which hands have the odds to call a shove of ten big blinds from the best 40%?"""

import pokereval as pe

# An all-in between two players favours high cards, so the ordering is by heads-up equity.
shoving_range = pe.Range("40%", ordering="heads-up")
min_equity = pe.pot_odds(pot=11, call=9).break_even
results_by_class = pe.equity(["random", shoving_range]).by_combo().by_class()
calling_range = results_by_class.to_range(min_equity)
print(calling_range.grid())
print(f"call with {calling_range}")
