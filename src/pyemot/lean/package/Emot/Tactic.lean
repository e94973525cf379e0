module
public import Emot.Editor.Suggest
public import Emot.Library.Lemmas
public import Emot.Prove.Rules
/- `import Emot.Tactic` gives `emot?`, with every rule. -/
