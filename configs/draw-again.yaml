extends: classic
description: A house rule. Making a pair earns another draw.
pickup: {rule: draw_onward, again_on_pair: true}
