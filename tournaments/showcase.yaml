# Habits against learners, at the common English rules.
name: showcase
variants: [classic]
bots: [random, sorter, keeper, hider, bluffer, trusting, learner, mastermind]
