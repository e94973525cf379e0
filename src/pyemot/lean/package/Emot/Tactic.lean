import Emot.Editor.Suggest
import Emot.Library.Lemmas
import Emot.Prove.Rules
/- `import Emot.Tactic` gives `emot?`, with every rule. -/
