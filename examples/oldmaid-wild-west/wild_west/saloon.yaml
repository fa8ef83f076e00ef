description: Draw from anyone. Pairs pay, and there is a price on the maid.
pickup: draw_anyone
scoring: {rule: bounty, price: 20}
