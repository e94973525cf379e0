import Emot.Verdict.Guard

/-! What the imported libraries offer: their lemmas and their tactics. -/

open Lean Meta

namespace Emot.Verdict

def isPublicLemma (env : Environment) (info : ConstantInfo) : Bool :=
  info matches .thmInfo _ && !info.name.isInternalDetail && !isPrivateName info.name
    && !Linter.isDeprecated env info.name && !(parts info.name).any (·.startsWith "inst")
    && !(parts info.name).any ["Lean", "Internal", "Tactic", "Linear", "inj", "injEq", "sizeOf_spec"].contains

/-- A line for each lemma: its name, then the constants in its statement other than instances. -/
def lemmaLines (env : Environment) : Array String :=
  env.constants.fold (init := #[]) fun lines name info =>
    if isPublicLemma env info then
      let used := info.type.getUsedConstants.filter fun used => !(parts used).any (·.startsWith "inst")
      lines.push (" ".intercalate ((name :: used.toList).map toString))
    else lines

def statementOf (name : String) : MetaM String := do
  let some info := (← getEnv).find? name.toName | return ""
  return (← PrettyPrinter.ppSignature info.name).fmt.pretty 10000

def isTactic (env : Environment) (text : String) : Bool :=
  (Parser.runParserCategory env `tactic text).toBool

end Emot.Verdict
