"""Should jacks or queens call two all-ins at a final table?

Both calls win chips, but only the queens' call wins prize money.
"""

import pokereval as pe

STACKS = [1500, 4000, 3500, 400]
PRIZES = [500, 300, 200]
HERO = 2

for action, hand, stake in [("fold", None, 200), ("call", "JcJd", 3500), ("call", "QcQd", 3500)]:
    result = pe.equity(
        ["30%", "15%", hand],
        stakes=[1500, 4000, stake],
        starting_stacks=STACKS,
        prizes=PRIZES,
        seed=1,
    )
    chips = STACKS[HERO] - stake + result.payouts[HERO]
    prize = result.prize_equity[HERO]
    print(f"{action} {hand or 'any hand'}: {chips:,.0f} chips, worth {prize:.0f}")
