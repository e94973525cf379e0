module
public meta import Emot.Prove.Step
/- A proof as a tree of steps, and its text. -/
public meta section
namespace Emot.Prove
open Lean Meta Elab Parser.Tactic

structure Script where
  step : Step
  /-- One for each branch. -/
  rest : Array Script := #[]
  deriving Inhabited

/-- `step`, then `rest`. The step goes if it did nothing, or if what follows went back to the goal before it. -/
def Script.after (step : Step) (rest : Array Script) : Script :=
  match rest with
  | #[next] => if next.step.key == step.key then { next with step.rules := step.rules ++ next.step.rules } else ⟨step, rest⟩
  | _ => ⟨step, rest⟩

/-- Tactics from elsewhere, which have not been run here and so are never shortened. -/
def Script.foreign (tactics : Array Tac) : Script := { step := { goal := default, key := 0, tactics } }

partial def Script.steps (script : Script) : Array Step := #[script.step] ++ script.rest.flatMap steps

def Script.tactics (script : Script) : Array Tac := script.steps.flatMap (·.tactics)

def Script.names (script : Script) : Array Name := script.tactics.flatMap (identifiers ·)

partial def Script.map (f : Syntax → Syntax) (script : Script) : Script :=
  ⟨{ script.step with tactics := script.step.tactics.map (⟨f ·⟩) }, script.rest.map (map f)⟩

/-- A long term starts on the line of its tactic. -/
def printed (tactic : Tac) (width : Nat) : CoreM String := do
  let text := (← PrettyPrinter.ppTactic ⟨mapItems (fun _ => id) tactic⟩).pretty width
  let first :: second :: rest := text.splitOn "\n" | return text
  unless (links tactic)[0]?.any (·.raw.isOfKind ``refine) && first == "refine" do return text
  let margin := (second.takeWhile ' ').toString
  return "\n".intercalate (s!"refine {second.trimAsciiStart}" :: rest.map fun line =>
    if line.startsWith (margin ++ " ") then (line.drop margin.length).toString else line)

/-- `body` after `opening`, on the same line if it has but one. -/
def opened (opening body : String) : String :=
  if body.contains '\n' then s!"{opening}\n  {indented body}" else s!"{opening} {body}"

/-- The text that most of the branches share, if several do. -/
def commonest (bodies : Array String) : Option String :=
  ((bodies.insertionSort (bodies.count · > bodies.count ·))[0]?).filter (bodies.count · > 1)

/--
Our names for hidden variables are given only where the script uses them. `unnamed` holds those that earlier steps have
left hidden. Branches that read the same are written once.
-/
partial def Script.text (script : Script) (width : Nat) (unnamed : Array Name := #[]) : CoreM String := do
  let step := script.step
  let parts ← (step.branches.zip script.rest).mapM fun (branch, next) => do
    let hidden := branch.context.filter fun name => branch.fresh.contains name || unnamed.contains name
    let used := hidden.filter (mentions next.names)
    let listed := if step.alternatives then branch.fresh else (hidden.toList.dropWhile (!used.contains ·)).toArray
    let names := if used.isEmpty then #[] else listed.map fun name => if used.contains name then toString name else "_"
    return (branch.tag, spaces names, ← next.text (width - 2) (hidden.filter (!used.contains ·)))
  let renamed := parts.map fun (_, names, body) => if names.isEmpty then body else s!"rename_i {names}\n{body}"
  let texts ← step.tactics.mapM (printed · width)
  let (first, last) := (texts.pop, texts.back?.getD "")
  if parts.isEmpty then return lines texts
  if step.claims then
    let some (name, statement) := claim? step.tactics.back! | unreachable!
    let header := s!"have {name.getId} : {indented (indented ((← PrettyPrinter.ppTerm statement).pretty (width - 4)))} := by"
    return lines (first ++ #[s!"{header}\n  {indented renamed[0]!}", renamed[1]!])
  if parts.size == 1 && !step.alternatives then return lines (texts ++ renamed)
  let shared := commonest (parts.filterMap fun (_, names, body) => if names.isEmpty then some body else none)
  let isShared (part : Name × String × String) := part.2.1.isEmpty && shared == some part.2.2
  if let some body := shared.filter fun _ => parts.all isShared then
    let encloses := [``tacticTry_, ``allGoals].contains (links step.tactics.back!).back!.raw.getKind
    let fits := !(last ++ body).contains '\n' && (last ++ body).length < width && !encloses
    return lines (first ++ if fits then #[s!"{last} <;> {body}"] else #[last, opened "all_goals" body])
  if step.alternatives then
    let own := (parts.filter (!isShared ·)).map fun (tag, names, body) =>
      opened s!"| {spaces (#[toString tag, names].filter (· != ""))} =>" body
    return lines (first ++ #[s!"{last} with"] ++ own ++ shared.toArray.map (opened "| _ =>"))
  -- A case that is named stays where it is when a constructor is added or moved.
  if step.byConstructors && (distinct (parts.map (·.1))).size == parts.size then
    let own := (parts.filter (!isShared ·)).map fun (tag, names, body) =>
      opened s!"case {spaces (#[toString tag, names].filter (· != ""))} =>" body
    return lines (texts ++ own ++ shared.toArray.map (opened "all_goals"))
  let tail := (parts.toList.reverse.takeWhile isShared).length
  let own := (if tail > 1 then firstFew (parts.size - tail) parts else parts).map fun (_, names, body) =>
    if names.isEmpty then s!"· {indented body}" else opened s!"next {names} =>" body
  return lines (texts ++ own ++ if tail > 1 then shared.toArray.map (opened "all_goals") else #[])

/-- A theorem that stands above the declaration whose proof needs it. -/
structure Lemma where
  name : String
  /-- Such as `{α : Type} (xs : List α)`. -/
  binders : String := ""
  statement : String
  script : Script
  deriving Inhabited

def theoremBody (binders statement proof : String) : String :=
  let header := s!"{if binders.isEmpty then "" else s!" {binders}"} : {statement}".replace " \n" "\n"
  s!"{indented (indented header)} := by\n  {indented proof}"

/-- The source after the lemma's name. -/
def Lemma.body (l : Lemma) (width : Nat) : CoreM String :=
  return theoremBody l.binders l.statement (← l.script.text (width - 2))

structure Proof where
  script : Script
  /-- Each after those that it uses. The library's are not listed. -/
  lemmas : Array Lemma := #[]
  /-- The rules that found it. -/
  rules : Array String := #[]
  deriving Inhabited

def Proof.names (proof : Proof) : Array Name := proof.script.names ++ proof.lemmas.flatMap (·.script.names)

def cites (names : Array Name) (lemma_ : String) : Bool := names.any (·.components.contains (.mkSimple lemma_))

/-- The lemmas that `names` has, and those that they name, each changed by `f` before it is read. -/
def neededLemmas {m} [Monad m] (lemmas : Array Lemma) (names : Array Name) (f : Lemma → m Lemma) : m (Array Lemma) := do
  let mut (names, kept) := (names, #[])
  for l in lemmas.reverse do
    unless cites names l.name do continue
    let l ← f l
    (names, kept) := (names ++ l.script.names, kept.push l)
  return kept.reverse

/-- The library's lemmas that a proof needs and the file has no copy of. Ask outside `SearchM`, which opens them all. -/
def libraryFor (proof : Proof) : CoreM (Array LibraryLemma) := do
  let mut named := proof.names.map (·.getRoot.toString)
  let mut needed := #[]
  for l in (library.getState (← getEnv)).reverse do
    unless named.contains l.name do continue
    if (← resolveGlobalName l.name.toName).any (·.1 != l.declaration) then continue
    (named, needed) := (named ++ words l.body, needed.push l)
  return needed.reverse

/-- The `A.B` of `theorem A.B.c`, which is open in that declaration alone. -/
def declarationPrefix : TermElabM Name := do
  let declarations := (← read).macroStack.reverse.filter (·.before.isOfKind ``Parser.Command.declaration)
  let id := declarations.head?.bind (·.before.find? (·.isOfKind ``Parser.Command.declId))
  let written := id.elim .anonymous (·[0].getId.eraseMacroScopes)
  return if written.getRoot == rootNamespace then .anonymous else written.getPrefix

/-- The names and whole texts of the theorems to put above the declaration, in order. -/
def theoremsFor (proof : Proof) (width : Nat) : TermElabM (Array (String × String)) := do
  let space ← declarationPrefix
  let own ← proof.lemmas.mapM fun l => return (toString (space ++ l.name.toName), ← l.body width)
  let copies := (← libraryFor proof).map fun l => (l.name, l.body)
  return (copies ++ own).map fun (name, body) => (name, s!"theorem {name}{body}")

end Emot.Prove
