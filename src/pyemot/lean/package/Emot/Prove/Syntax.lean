module
public meta import Emot.Core.Source
public meta import Emot.Prove.Options
/- Making tactics, and taking them apart. Quotations here and in the rules are not hygienic: they become the user's text. -/
public meta section
namespace Emot.Prove
open Lean Meta Elab Parser.Tactic
set_option hygiene false

abbrev Tac := TSyntax `tactic

def limits : SearchM Options := limitsOf Options

partial def syntaxHash : Syntax → UInt64
  | .node _ kind parts => parts.foldl (mixHash · <| syntaxHash ·) (hash kind)
  | .atom _ text => hash text
  | .ident _ _ name _ => hash name
  | .missing => 0

instance {kinds} : Hashable (TSyntax kinds) := ⟨(syntaxHash ·.raw)⟩

partial def identifiers : Syntax → Array Name
  | .node _ _ parts => parts.flatMap identifiers
  | .ident _ _ name _ => #[name]
  | _ => #[]

/-- Whether one of the identifiers is `name`, or a field of it. -/
def mentions (identifiers : Array Name) (name : Name) : Bool := identifiers.any name.isPrefixOf

/-- How a proof names a constant. A library lemma goes by the name of its copy. -/
def cite (name : Name) : MetaM Ident := do
  if libraryNamespace.isPrefixOf name then return mkIdent (.mkSimple name.getString!)
  return mkIdent (← unresolveNameGlobalAvoidingLocals name)

def localName (x : Expr) : MetaM Ident := return mkIdent (← x.fvarId!.getUserName)

/-- Syntax that means `e` also after it has been printed and read again. -/
def quoted (e : Expr) : TermElabM Term := do
  if e.isFVar then return ← localName e
  return ⟨← parse `term (← source e)⟩

/-- A call as `fun_induction` takes it. That would read `x.f` as the name of a function. -/
def quotedCall (call : Expr) : TermElabM Term := do
  let plain ← quoted call
  if plain.raw.isIdent then withOptions (·.setBool `pp.fieldNotation false) (quoted call) else return plain

def newNames (stems : Array String) : MetaM (Array Ident) := return (← freshNames stems).map (mkIdent <| .mkSimple ·)

def newName (stem : String) : MetaM Ident := return (← newNames #[stem])[0]!

/-- The tactics of a block of text, if this Lean can read it. -/
def parseBlock (text : String) : CoreM (Option (Array Tac)) := do
  let .ok block := Parser.runParserCategory (← getEnv) `tactic s!"(\n  {indented text})" | return none
  let `(tactic| ($tactics:tactic*)) := block | return some #[⟨block⟩]
  return some tactics.getElems

/-- A hypothesis, or else the target. -/
abbrev Place := Option Ident

def locationOf (places : Array Place) : MetaM (Option (TSyntax ``location)) := do
  let names : Array Term := places.filterMap (·.map (↑·))
  if names.isEmpty then return none
  if places.any (·.isNone) then `(location| at $[$names:term]* ⊢) else `(location| at $[$names:term]*)

def grindWith (rules : Array Name) : MetaM Tac := do
  `(tactic| grind [$[$(← (distinct rules).mapM cite):ident],*])

def simpWith (rules : Array Name) (hypotheses : Array Ident := #[]) : MetaM Tac := do
  `(tactic| simp [$[$((← (distinct rules).mapM cite) ++ hypotheses):ident],*])

def simpAllWith (rules : Array Name) : MetaM Tac := do
  `(tactic| simp_all [$[$(← (distinct rules).mapM cite):ident],*])

/-- A rule with `true` is used from right to left. -/
def simpItems (rules : Array (Name × Bool)) : MetaM (Array (TSyntax ``simpLemma)) := (distinct rules).mapM fun (name, back) => do
  if back then `(simpLemma| ← $(← cite name):ident) else `(simpLemma| $(← cite name):ident)

def simpOnly (rules : Array (Name × Bool)) (places : Array Place) : MetaM Tac := do
  let items ← simpItems rules
  `(tactic| simp only [$items,*] $[$(← locationOf places)]?)

def stating (fact : Term) : MetaM Tac := `(tactic| have := $fact)

/-- The parts of `a <;> b <;> c`. -/
partial def links (tactic : Tac) : Array Tac :=
  if let `(tactic| $first <;> $last) := tactic then (links first).push last else #[tactic]

def chained (tactics : Array Tac) : MetaM Tac :=
  (tactics.extract 1).foldlM (fun first next => `(tactic| $first <;> $next)) tactics[0]!

/-- Whether a tactic takes a list of lemmas in brackets. -/
def takesLemmas (tactic : Syntax) : Bool := [``Parser.Tactic.simp, ``Parser.Tactic.simpAll, ``grind].contains tactic.getKind

def isBracketed (part : Syntax) : Bool := part.getNumArgs == 3 && part[0].isToken "["

/-- The items in the brackets of `simp`, `simp_all` or `grind`. -/
def itemsOf (tactic : Syntax) : Array Syntax :=
  if takesLemmas tactic then (tactic.getArgs.find? isBracketed).elim #[] (·[1].getSepArgs) else #[]

/-- The name that an item is, with at most an arrow or a modifier. -/
def itemName? (item : Syntax) : Option Name :=
  let inner := if item.isOfKind ``grindParam then item[0] else item
  let term := inner[inner.getNumArgs - 1]
  if term.isIdent then some term.getId else none

/-- The item with another term. -/
def withTerm (item term : Syntax) : Syntax :=
  let last (part : Syntax) := part.setArg (part.getNumArgs - 1) term
  if item.isOfKind ``grindParam then item.setArg 0 (last item[0]) else last item

/-- Change each list of lemmas, given the tactic that has it. A list that is left empty loses its brackets. -/
partial def mapItems (f : Syntax → Array Syntax → Array Syntax) (stx : Syntax) : Syntax :=
  if !takesLemmas stx then stx.modifyArgs (·.map (mapItems f)) else
  let items := f stx (itemsOf stx)
  stx.modifyArgs <| Array.map fun part =>
    if !isBracketed part then part
    else if items.isEmpty then mkNullNode else part.setArg 1 (mkNullNode (mkSepArray items (mkAtom ",")))

/-- The names in all the lists of lemmas. -/
partial def listedNames (stx : Syntax) : Array Name :=
  if takesLemmas stx then (itemsOf stx).filterMap itemName? else stx.getArgs.flatMap listedNames

/-- The name and the statement of a `have` whose proof is left as a goal. -/
def claim? (tactic : Tac) : Option (Ident × Term) :=
  if let `(tactic| have $name:ident : $statement := ?_) := tactic then some (name, statement) else none

def claiming (name : Ident) (statement : Expr) : TermElabM Tac := do
  `(tactic| have $name:ident : $(← quoted statement) := ?_)

def isInduction (tactic : Tac) : Bool := (links tactic).any fun link => [``induction, ``funInduction].contains link.raw.getKind

end Emot.Prove
