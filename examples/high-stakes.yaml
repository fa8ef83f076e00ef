description: Every place counts, three times over.
plugins: [multiply.py]
scoring: finishing_order
modifiers: [{rule: multiply, by: 3}]
