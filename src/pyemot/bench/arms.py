"""The methods and ablations that a run can compare."""

from dataclasses import dataclass, field, replace

from pyemot.memory import Corrosion
from pyemot.wordmath.baselines import BASELINES
from pyemot.wordmath.settings import Settings

_WHOLE = Settings()


@dataclass(frozen=True)
class Arm:
    method: str = "emot"
    settings: Settings = _WHOLE
    corrosion: Corrosion = field(default_factory=Corrosion)

    @property
    def remembers(self) -> bool:
        return self.method == "emot" and self.settings.recall != "off"


ABLATIONS = {
    "no-memory": Arm(settings=replace(_WHOLE, recall="off")),
    "random-memory": Arm(settings=replace(_WHOLE, recall="random")),
    "no-corrosion": Arm(corrosion=Corrosion(gamma=0.0, beta=0.0)),
    "no-anchor": Arm(settings=replace(_WHOLE, anchor=False)),
    "no-refinement": Arm(settings=replace(_WHOLE, refine=False)),
}
TAUGHT = "emot-taught"  # eMoT after `emot learn` on a file, or with the memory of another run
PAPER = "emot-paper"

# In the order in which they run: eMoT is first, so that it is timed, and the vote comes after the two methods that set
# its size.
ARMS = {"emot": Arm()} | {name: Arm(name) for name in BASELINES} | ABLATIONS
ARMS |= {TAUGHT: Arm(), PAPER: Arm(settings=replace(_WHOLE, paper=True, replay=False))}
