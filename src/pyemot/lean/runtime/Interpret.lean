import Emot.Worker.Main

/-! `lean --run` on this file starts the worker where no C compiler can link it. -/
