module
public meta import Emot.Core.Monad
/- Between terms and source text, and the exchange of requests and reports with Python. -/
public meta section
namespace Emot
open Lean Meta Elab

def lines (texts : Array String) : String := "\n".intercalate (texts.filter (· != "")).toList
def commas (texts : Array String) : String := ", ".intercalate texts.toList
def spaces (texts : Array String) : String := " ".intercalate texts.toList
def indented (text : String) : String := text.replace "\n" "\n  "

/-- The runs of characters that can stand in a name. Dots separate them. -/
def words (text : String) : Array String :=
  text.foldl (init := #[""]) fun found c =>
    if isIdRest c then found.modify (found.size - 1) (·.push c) else found.push ""

def parse (category : Name) (text : String) : TermElabM Syntax := do
  ofExcept (Parser.runParserCategory (← getEnv) category text)

/-- Elaborate a command in the present namespace, and say whether Lean accepted it. -/
def runCommand (text : String) (heartbeats : Nat) : TermElabM Bool := do
  let opts := maxHeartbeats.set ((← getOptions).setBool `Elab.async false) heartbeats
  let (currNamespace, openDecls, levelNames) := (← getCurrNamespace, ← getOpenDecls, ← Term.getLevelNames)
  Option.isSome <$> guarded heartbeats do
    let command ← parse `command text
    liftCommandElabM do
      Command.withScope ({ · with opts, currNamespace, openDecls, levelNames }) (Command.elabCommand command)

/-- Source for `e`, with no more annotations than it needs to mean `e` again. -/
def source (e : Expr) (config : Config := {}) : TermElabM String := do
  let e ← Core.transform (← instantiateMVars e) (post := fun e => return .done <| match e with
    | .lam n t b i => .lam n.eraseMacroScopes t b i
    | .forallE n t b i => if b.hasLooseBVars then .forallE n.eraseMacroScopes t b i else e
    | e => e)
  let mut options := ((← getOptions).setBool `pp.proofs true).setBool `pp.deepTerms true
  let mut text := ""
  for more in [[], [`pp.funBinderTypes, `pp.coercions.types], [`pp.numericTypes], [`pp.analyze]] do
    options := more.foldl (·.setBool · true) options
    text := (← withOptions (fun _ => options) (ppExpr e)).pretty config.width
    let same ← guarded config.termHeartbeats do
      let again ← Term.withSynthesize (Term.elabTermEnsuringType (← parse `term text) (← inferType e))
      let again ← instantiateMVars again
      guard (!again.hasExprMVar && (← isDefEq again e))
    if same.isSome then break
  return text

def nameOf (x : Expr) : MetaM String := return toString (← x.fvarId!.getUserName)

/-- Source for `e` as an argument. -/
def argument (e : Expr) : TermElabM String := do
  let text ← source e
  return if e.isFVar || e.nat?.isSome then text else s!"({indented text})"

/-- How a proof names a constant. A library lemma goes by the name of its copy. -/
def written (name : Name) : MetaM String := do
  if libraryNamespace.isPrefixOf name then return name.getString!
  return toString (← unresolveNameGlobalAvoidingLocals name)

/-- ` [a, b]` for a tactic, or nothing. -/
def bracketed (names : Array Name) : MetaM String := do
  if names.isEmpty then return ""
  return s!" [{commas (← names.mapM (written ·))}]"

/-- The first of `stem`, `stem1`, `stem2`, … that is not taken. -/
partial def firstUnused (stem : String) (taken : String → MetaM Bool) (number := 0) : MetaM String := do
  let name := if number == 0 then stem else s!"{stem}{number}"
  if ← taken name then firstUnused stem taken (number + 1) else return name

/-- Names that no variable or hypothesis has, one for each stem. -/
def freshNames (stems : Array String) : MetaM (Array String) := do
  let context ← getLCtx
  stems.foldlM (init := #[]) fun chosen stem =>
    chosen.push <$> firstUnused stem fun name => pure (chosen.contains name || context.usesUserName (.mkSimple name))

def freshName (stem : String) : MetaM String := return (← freshNames #[stem])[0]!

/-- A name for a new theorem. -/
def freshLemmaName (stem : String) : MetaM String := firstUnused stem (inScope ·)

def request (α) [FromJson α] (text : TSyntax `str) : TermElabM α :=
  ofExcept (Json.parse text.getString >>= fromJson?)

/-- The declaration that a name written in the file refers to, in whatever namespace. -/
def declared (written : String) : MetaM Name := do
  let (env, wanted) := (← getEnv, written.toName)
  if env.contains wanted && (env.getModuleIdxFor? wanted).isNone then return wanted
  let found := env.constants.foldStage2 (fun found name _ => if wanted.isSuffixOf name then some name else found) none
  found.getDM (throwError "no declaration {written}")

/-- Hand a result to the Python side. -/
def report (fields : List (String × Json)) : TermElabM Unit :=
  logInfo ("EMOT " ++ (Json.mkObj fields).compress)

end Emot
