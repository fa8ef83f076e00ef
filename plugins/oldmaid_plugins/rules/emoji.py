"""The pictures on picture cards, by name."""

NUMBERED = {
    "Apple": "🍎", "Train": "🚂", "Balloon": "🎈", "Sunflower": "🌻", "Football": "⚽",
    "Banana": "🍌", "House": "🏠", "Rocket": "🚀", "Tree": "🌳", "Cake": "🎂",
    "Rainbow": "🌈", "Boat": "⛵", "Drum": "🥁", "Key": "🔑", "Umbrella": "☔",
    "Bicycle": "🚲", "Carrot": "🥕", "Crown": "👑", "Snowman": "⛄", "Guitar": "🎸",
    "Moon": "🌙", "Mushroom": "🍄", "Bell": "🔔", "Grapes": "🍇", "Tractor": "🚜",
    "Present": "🎁", "Cactus": "🌵", "Anchor": "⚓", "Pizza": "🍕", "Clock": "⏰",
}  # fmt: skip
"""For a pack that is given only a number of pairs, in order."""

NAMED = NUMBERED | {
    "Cat": "🐈", "Cow": "🐄", "Dog": "🐕", "Duck": "🦆", "Goat": "🐐", "Goose": "🪿",
    "Hen": "🐔", "Horse": "🐎", "Pig": "🐖", "Rabbit": "🐇", "Sheep": "🐑", "Turkey": "🦃",
    "Donkey": "🫏", "Old Maid": "👵", "Peter": "🎩",
}  # fmt: skip
