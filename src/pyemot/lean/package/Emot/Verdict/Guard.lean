import Emot.Verdict.Frontend

/-! What a submission may say. These checks read syntax, so they come before anything is run. -/

open Lean

namespace Emot.Verdict

/-- The bytes of a file that came from one hole. -/
structure Span where
  kind : String
  start : Nat
  stop : Nat
  deriving FromJson, BEq

def Span.holds (span : Span) (start stop : Nat) : Bool := span.start ≤ start && stop ≤ span.stop

def Span.takesCommands (span : Span) : Bool := span.kind == "helpers" || span.kind == "lemmas"

/-- A token, with a hash of the kinds of all the nodes above it. -/
structure Leaf where
  text : String
  path : UInt64
  start : Nat
  stop : Nat
  deriving Inhabited

partial def leaves (stx : Syntax) (path : UInt64 := 0) (found : Array Leaf := #[]) : Array Leaf :=
  let leaf (text : String) := match stx.getPos?, stx.getTailPos? with
    | some start, some stop => found.push { text, path, start := start.byteIdx, stop := stop.byteIdx }
    | _, _ => found
  match stx with
  | .node _ kind children =>
    if kind == `hygieneInfo then found
    else children.foldl (fun found child => leaves child (mixHash path (hash kind)) found) found
  | .atom _ text => leaf text
  | .ident _ _ name _ => leaf name.toString
  | .missing => found

/-- The task's own tokens in a command, and where they hang in its tree. A submission must leave this as it is. -/
def shape (tokens : Array Leaf) (spans : Array Span) : Array (String × UInt64) :=
  tokens.filterMap fun leaf => if spans.any (·.holds leaf.start leaf.stop) then none else some (leaf.text, leaf.path)

def parts (name : Name) : List String := name.components.map (·.toString (escape := false))

def firstWord (stx : Syntax) : String := ((leaves stx)[0]?.map (·.text)).getD ""

def placeholders := ["sorry", "admit", "stop"]

/-- These run a program of the author's, read a file, or start another process. -/
def runners := ["run_tac", "run_conv", "run_cmd", "run_elab", "run_meta", "by_elab", "eval%", "include_str", "bv_check",
  "bv_decide?", "polyrith", "plausible", "slim_check", "sleep", "#leansearch", "#loogle", "#search", "#statesearch",
  "#moogle"]

def compilerTactics := ["native_decide", "bv_decide", "epr"]

def attributes := ["simp", "grind", "grind?", "grind!", "inline", "always_inline", "noinline", "macro_inline",
  "specialize", "reducible", "semireducible", "irreducible", "implicit_reducible", "instance_reducible", "expose",
  "ext", "congr", "refl", "symm", "trans", "elab_as_elim", "match_pattern", "instance", "norm_cast", "push_cast",
  "induction_eliminator", "cases_eliminator", "deprecated", "inherit_doc", "coe", "no_expose", "nospecialize",
  "wf_preprocess", "spec", "pp_nodot"]

/-- Lean's own attributes can change what runs, so only those listed pass. A library's can only add declarations and
rules, which the other checks see. -/
def isHarmlessAttribute (env : Environment) (stx : Syntax) : Bool :=
  let declaration := if stx.isOfKind ``Parser.Attr.simple
    then ((getAttributeImpl env stx[0].getId.eraseMacroScopes).toOption.map (·.ref)).getD .anonymous else stx.getKind
  attributes.contains (firstWord stx) || !isLocal env declaration && !isFromCore env declaration

/-- How strictly a text is read. -/
structure Policy where
  env : Environment
  /-- False for the text of a task that came from a stranger. -/
  own := true
  draft := false
  /-- Whether the user trusts the compiler. -/
  native := false

def harmlessOption (name : Name) : Bool :=
  [`maxHeartbeats, `maxRecDepth, `maxSynthPendingDepth, `synthInstance, `exponentiation.threshold, `linter, `pp,
   `tactic.hygienic, `grind.warning, `mvcgen.warning, `experimental.vcgen, `autoImplicit,
   `relaxedAutoImplicit].any (·.isPrefixOf name)

/-- The compiler looks for names such as `f._unsafe_rec`, and runs what it finds in place of `f`. -/
def compilersName (name : Name) : Bool :=
  let parts := parts name
  (parts.drop 1).any (·.startsWith "_") || parts.any fun part =>
    ["_unsafe_rec", "_cstage", "_override", "_redArg", "_rarg", "_boxed"].any fun reserved => part.startsWith reserved

/-- A tactic's options are compiled and run, so they must be plain values. -/
partial def plainValue (stx : Syntax) : Bool :=
  match stx with
  | .ident _ _ name _ => [`true, `false, `none, .anonymous].contains name
  | .node _ kind children =>
    if kind == ``Parser.Term.dotIdent || kind == ``Parser.Term.structInstLVal then children.all (·.getNumArgs == 0)
    else if kind == ``Parser.Term.app && stx[0].isOfKind ``Parser.Term.dotIdent then children.all plainValue
    else ![``Parser.Term.app, ``Parser.Term.byTactic, ``Parser.Term.do, ``Parser.Term.fun].contains kind
      && children.all plainValue
  | _ => true

def optionProblem (native : Bool) (stx : Syntax) : Option String :=
  let last := ((parts stx.getKind).getLast?).getD ""
  let isValue := last == "valConfigItem" || stx.getArgs.any fun child =>
    child.isAtom && (child.getAtomVal == "config" || child.getAtomVal == "simp_config")
  if !native && (isValue || last == "posConfigItem") && (leaves stx).any (·.text == "native") then
    some "`+native` trusts the compiler. Use `decide`, `omega` or `simp`."
  else if isValue && !(stx.getArgs.toList.dropWhile (·.getAtomVal != ":=")).all plainValue then
    some "A tactic's options must be plain values."
  else none

/-- What is wrong with one node. -/
def nodeProblem (policy : Policy) (stx : Syntax) : Option String :=
  let { env, own, draft, native } := policy
  match stx with
  | .atom _ word =>
    if runners.contains word then some s!"`{word}` runs a program while the file is checked."
    else if !native && compilerTactics.contains word then
      some s!"`{word}` trusts the compiler. Use `decide`, `omega` or `simp`."
    else if own && !draft && placeholders.contains word then some s!"`{word}` leaves a gap."
    else none
  | .ident _ _ name _ =>
    if (parts name).any ["IO", "EIO", "BaseIO", "autoParam"].contains then some s!"`{name}` can reach outside Lean."
    else if own && compilersName name then some s!"Names like `{name}` belong to the compiler."
    else none
  | .node _ kind _ =>
    if kind == ``Parser.Term.unsafe || kind == ``Parser.Command.unsafe then some "`unsafe` code cannot be proved."
    else if own && kind == ``Parser.Command.partial then some "`partial` code is not known to terminate."
    else if own && kind == ``Parser.Command.axiom then some "An axiom is not a proof."
    else if own && kind == ``Parser.Command.opaque then some "An `opaque` definition hides its code."
    else if kind == ``Parser.Term.attrInstance && !isHarmlessAttribute env stx[1] then
      some s!"The attribute `{firstWord stx[1]}` is not allowed."
    else if stx[0].getAtomVal == "set_option" && !harmlessOption stx[1].getId then
      some s!"The option `{stx[1].getId}` is not allowed."
    else optionProblem native stx
  | .missing => none

/-- The first problem in the parts of a command that start where `within` says. -/
partial def syntaxProblem (policy : Policy) (within : Nat → Bool) (stx : Syntax) : Option String :=
  let here := if (stx.getPos?.any fun start => within start.byteIdx) then nodeProblem policy stx else none
  here <|> stx.getArgs.findSome? (syntaxProblem policy within)

def isDeclaration (command : Syntax) : Bool :=
  command.isOfKind ``Parser.Command.declaration || (parts command.getKind).getLast? == some "lemma"

def isNotation (command : Syntax) : Bool :=
  command.isOfKind ``Parser.Command.notation || command.isOfKind ``Parser.Command.mixfix

def scopeCommands := [``Parser.Command.open, ``Parser.Command.set_option, ``Parser.Command.attribute,
  ``Parser.Command.namespace, ``Parser.Command.section, ``Parser.Command.end, ``Parser.Command.variable,
  ``Parser.Command.universe, ``Parser.Command.moduleDoc, ``Parser.Command.deriving]

/-- Declarations are welcome anywhere. With `scopes`, so is what arranges them: the meaning is compared afterwards. -/
partial def isHelper (scopes : Bool) (command : Syntax) : Bool :=
  if command.isOfKind ``Parser.Command.in then isHelper true command[0] && isHelper scopes command[2]
  else if command.isOfKind ``Parser.Command.mutual then command[1].getArgs.all (isHelper scopes)
  else isDeclaration command || (scopes && scopeCommands.contains command.getKind)

/-- The commands that a task from a stranger may hold. -/
def isTame (command : Syntax) : Bool :=
  isHelper true command || isNotation command
    || ["#guard", "#check", "#print", "include", "omit", "noncomputable", "export"].contains (firstWord command)

def effectTypes := [``IO, ``EIO, ``BaseIO, ``CoreM, ``MetaM, ``Elab.Term.TermElabM, ``Elab.Tactic.TacticM,
  ``Elab.Command.CommandElabM]

/-- A constant in a term that acts on the world, however the source spelt it. -/
def effectIn (env : Environment) (term : Expr) : Option Name :=
  term.getUsedConstants.find? fun name =>
    effectTypes.contains name || (env.find? name).any fun info =>
      (info.isUnsafe && name != ``lcProof) || info.type.getUsedConstants.any effectTypes.contains

/-- Why a declaration that was just made must never be evaluated. -/
def effectProblem (env : Environment) (info : ConstantInfo) : Option String :=
  match info with
  | .defnInfo _ | .opaqueInfo _ =>
    if info.isUnsafe then none
    else if !info.name.isInternal && info.type.getUsedConstants.contains ``Syntax then
      some s!"{shown info.name} is a metaprogram."
    else ((valueOf? info).bind (effectIn env)).map fun name =>
      s!"{shown info.name} uses {shown name}, which can reach outside Lean."
  | _ => none

end Emot.Verdict
