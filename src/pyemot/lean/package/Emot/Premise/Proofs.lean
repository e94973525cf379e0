module
public meta import Emot.Premise.Select
/- The proofs that the project's authors wrote, and how their names carry over to another statement. -/
public meta section
namespace Emot.Premise
open Lean Meta

initialize sources : IO.Ref (Std.HashMap Name (Option FileMap)) ← IO.mkRef {}

/-- The file that declares a constant, if it can be found. -/
def fileOf (name : Name) : CoreM (Option FileMap) := do
  let some module_ ← findModuleOf? name | return some (← getFileMap)
  if let some known := (← sources.get)[module_]? then return known
  let read : IO FileMap := do
    let some path ← SearchPath.findModuleWithExt ((← getSrcSearchPath) ++ [← IO.currentDir]) "lean" module_ | throw (.userError "")
    return (← IO.FS.readFile path).crlfToLf.toFileMap
  let file := (← read.toBaseIO).toOption
  sources.modify (·.insert module_ file)
  return file

/-- What stands after the `:=` of a theorem, if that can be read here. -/
def proofOf (name : Name) : CoreM (Option Term) := do
  let (some file, some { range, .. }) := (← fileOf name, ← findDeclarationRangesCore? name) | return none
  let text := String.Pos.Raw.extract file.source (file.ofPosition range.pos) (file.ofPosition range.endPos)
  let .ok command := Parser.runParserCategory (← getEnv) `command text | return none
  return (command.find? (·.isOfKind ``Parser.Command.declValSimple)).map (⟨·[1]⟩)

def namespaceOf (name : Name) : Name := (privateToUserName name).getPrefix

/-- The constant that a name means in the namespace `space` or else here, and the fields that follow it. -/
def meaningOf (space name : Name) : CoreM (Option (Name × List String)) :=
  return (ResolveName.resolveGlobalName (← getEnv) (← getOptions) space (← getOpenDecls) name ++ (← resolveGlobalName name)).head?

/-- What stands in the place of what, where a statement is like another. -/
structure Analogy where
  /-- The theorem whose proof is carried over. -/
  source : Name
  topics : List (Name × Name)
  locals : List (Name × Name)

/-- Pair the members of two lists that are of one kind, in order. -/
def paired {κ} [BEq κ] (old new : Array (Name × κ)) : List (Name × Name) :=
  (old.foldl (init := ([], new)) fun (pairs, left) (name, kind) =>
    match left.findIdx? (·.2 == kind) with
    | some i => ((name, (left.map (·.1))[i]!) :: pairs, left.eraseIdxIfInBounds i)
    | none => (pairs, left)).1

/-- From a theorem to the present context, whose goal has these topics. -/
def Analogy.of (fact : Fact) (topics : Array Name) : MetaM Analogy := do
  let env ← getEnv
  let only (these those : Array Name) := (these.filter (!those.contains ·)).map fun name =>
    (name, isOperation env name, inProject env name)
  let topics := paired (only fact.topics topics) (only topics fact.topics)
  let kinds (xs : Array Expr) : MetaM (Array (Name × Option Name)) := xs.mapM fun x => do
    let head := (← inferType x).getForallBody.getAppFn.constName?
    return (← x.fvarId!.getUserName, head.map fun name => (topics.lookup name).getD name)
  let new ← kinds (← (← getLCtx).getFVars.filterM fun x => return !(← x.fvarId!.getDecl).isImplementationDetail)
  let old ← forallTelescope (← getConstInfo fact.name).type fun xs _ => kinds xs
  let unshared (these those : Array (Name × Option Name)) := these.filter fun (name, _) => !those.any (·.1 == name)
  return { source := fact.name, topics, locals := paired (unshared old new) (unshared new old) }

/-- The constant that does for the new statement what `name` did for the old: for a theorem, one about the new topics. -/
def Analogy.counterpart (analogy : Analogy) (library : Library) (name : Name) : MetaM (Option Name) := do
  if let some other := analogy.topics.lookup name then return other
  let some fact ← factFor? name | return none
  let changed := fact.topics.filterMap (analogy.topics.lookup ·)
  if changed.isEmpty then return none
  let wanted := fact.topics.map fun topic => (analogy.topics.lookup topic).getD topic
  let facts := library.project ++ (← library.triggered changed 300)
  let close ← (facts.filter fun other => changed.all other.topics.contains).mapM fun other =>
    return (other.name, ← library.likeness wanted other.topics)
  return (best 1 close)[0]?.map (·.1)

/-- The proof with the new statement's names. -/
def Analogy.carry (analogy : Analogy) (library : Library) (proof : Syntax) : MetaM Syntax := proof.replaceM fun part => do
  let .ident _ _ name _ := part | return none
  if let some other := analogy.locals.lookup name.getRoot then return mkIdent (name.replacePrefix name.getRoot other)
  if (← getLCtx).usesUserName name.getRoot then return none
  let some (constant, fields) ← meaningOf (namespaceOf analogy.source) name | return none
  let meant := (← analogy.counterpart library constant).getD constant
  return mkIdent (fields.foldl .str (← unresolveNameGlobalAvoidingLocals meant))

end Emot.Premise
