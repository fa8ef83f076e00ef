"""Old Maid for reinforcement learning: two environments, and a bot that sees what they show.

`env` is for PettingZoo. Importing this module registers `oldmaid/OldMaid-v0` with Gymnasium.
"""

try:
    import gymnasium
    import pettingzoo  # noqa: F401
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        f"oldmaid_core.rl needs {error.name}, from the extra `rl`. In oldmaid's folder, "
        "run: pip install '.[rl]'  (or, anywhere: pip install gymnasium pettingzoo)",
        name=error.name,
    ) from None

from oldmaid_core.rl.encoding import HISTORY_COLUMNS, QUESTIONS, Layout, Mask, Observation
from oldmaid_core.rl.environments import AllSeatsEnv, OneSeatEnv, env
from oldmaid_core.rl.policy import Policy

# Gymnasium's usual wrappers would hide `action_masks` and `layout`.
gymnasium.register(
    "oldmaid/OldMaid-v0",
    "oldmaid_core.rl:OneSeatEnv",
    order_enforce=False,
    disable_env_checker=True,
)

__all__ = [
    "HISTORY_COLUMNS",
    "QUESTIONS",
    "AllSeatsEnv",
    "Layout",
    "Mask",
    "Observation",
    "OneSeatEnv",
    "Policy",
    "env",
]
