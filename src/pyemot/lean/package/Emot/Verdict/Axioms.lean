import Emot.Verdict.Frontend
import Lean.Replay

/-! What a declaration rests on: other declarations, axioms, and the kernel. -/

open Lean Meta

namespace Emot.Verdict

def standardAxioms := [``propext, ``Classical.choice, ``Quot.sound]

def compilerAxioms := [`Lean.ofReduceBool, `Lean.ofReduceNat, `Lean.trustCompiler]

/-- No statement can excuse these: they are a gap, or trust in the compiler. -/
def inexcusableAxioms := ``sorryAx :: compilerAxioms

/-- What a constant mentions. A type stands for its whole mutual block, so that safe constants form no cycle. -/
def directUses (env : Environment) : ConstantInfo → Array Name
  | .inductInfo type =>
    let block := type.all.flatMap fun name => match env.find? name with
      | some (.inductInfo other) => name :: other.ctors
      | _ => []
    ((block.filterMap env.find?).toArray.flatMap (·.type.getUsedConstants)).filter (!block.contains ·)
  | .ctorInfo constructor => #[constructor.induct]
  | info => info.type.getUsedConstants ++ ((valueOf? info).map (·.getUsedConstants)).getD #[]

/-- What has been worked out about one environment. -/
structure Known where
  uses : NameMap (Array Name) := {}
  axioms : NameMap (Array Name) := {}

abbrev UsesM := StateRefT Known MetaM

def usesOf (name : Name) : UsesM (Array Name) := do
  if let some used := (← get).uses.find? name then return used
  let env ← getEnv
  -- What older compilers leave in the environment mentions constants that do not exist.
  let used := (directUses env (← getConstInfo name)).filter env.contains
  modify fun known => { known with uses := known.uses.insert name used }
  return used

/-- Before 4.30, each call of `collectAxioms` walks the library anew. -/
def libraryKnowsItsAxioms : Bool := Lean.version.major > 4 || Lean.version.minor ≥ 30

/-- The file's own constants are followed one by one, and never through a summary. -/
partial def axiomsOf (name : Name) : UsesM (Array Name) := do
  if let some found := (← get).axioms.find? name then return found
  let remember (found : Array Name) : UsesM (Array Name) := do
    modify fun known => { known with axioms := known.axioms.insert name found }
    return found
  if libraryKnowsItsAxioms && !isLocal (← getEnv) name then return ← remember (← collectAxioms name)
  let info ← getConstInfo name
  let own ← remember (if info matches .axiomInfo _ then #[name] else #[])
  remember (distinct (own ++ (← (← usesOf name).flatMapM axiomsOf)))

def axiomsOfAll (names : Array Name) : UsesM (Array Name) := distinct <$> names.flatMapM axiomsOf

def restsOnSorry (name : Name) : UsesM Bool := return (← axiomsOf name).contains ``sorryAx

def termRestsOnSorry (term : Expr) : UsesM Bool := term.getUsedConstants.anyM restsOnSorry

/-- The roots and all that they lead to, going through those of the file's constants that `enters` allows. -/
def reachable (roots : Array Name) (enters : Name → Bool := fun _ => true) : UsesM NameSet := do
  let env ← getEnv
  let mut found : NameSet := {}
  let mut waiting := roots.toList
  repeat
    let name :: rest := waiting | break
    waiting := rest
    unless found.contains name do
      found := found.insert name
      if isLocal env name && enters name then waiting := (← usesOf name).toList ++ waiting
  return found

/-- Newer versions of Lean replay into the kernel's own environment. Gives the environment after it, where it can. -/
def replay (constants : Std.HashMap Name ConstantInfo) (imported : Environment) : IO (Option Environment) := by
  first
  | exact (some · : Environment → _) <$> Environment.replay constants imported
  | exact (some <| Environment.ofKernelEnv ·) <$> Kernel.Environment.replay constants imported.toKernelEnv
  | exact (fun _ => none) <$> Environment.replay constants imported
  | exact (fun _ => none) <$> Kernel.Environment.replay constants imported.toKernelEnv

/-- The kernel makes these again from their type. Some versions of `replay` cannot find them (lean4#12819). -/
def isNestedRecursor : ConstantInfo → Bool
  | .recInfo info => !info.all.any (mkRecName · == info.name)
  | _ => false

/-- Send the kernel those of a file's declarations that it has not had. -/
def Replayed.extend (done : Replayed) (file : Environment) : IO (Option Replayed) := do
  let infos := (localConstants file).filter fun info => !done.constants.contains info.name && !isNestedRecursor info
  let env ← replay (infos.foldl (fun all info => all.insert info.name info) {}) done.env
  return env.map ({ env := ·, constants := infos.foldl (fun all info => all.insert info.name info) done.constants })

/-- After every few commands, go on with the replay that runs beside the reading. `count` of them have been read. -/
def replayAhead (cursor : Cursor) (count : Nat) : M Unit := do
  let ahead := (← read).ahead
  if count % 8 == 7 then
    ahead.set <| ← BaseIO.mapTask (t := ← ahead.get) fun done => done.bindM fun done =>
      return (← (done.extend cursor.state.env).toBaseIO).toOption.join

/-- Send every declaration of the file to the kernel again, on top of the bare imports.
What was sent ahead counts only if the file has those very constants. -/
unsafe def replayProblem (env : Environment) : M (Option String) := do
  let isKept (info : ConstantInfo) := (env.constants.map₂.find? info.name).any (ptrAddrUnsafe · == ptrAddrUnsafe info)
  let ahead := (← IO.wait (← (← read).ahead.get)).filter (·.constants.toList.all (isKept ·.2))
  (← read).ahead.set (.pure none)
  match ← ((ahead.getD { env := (← read).imported }).extend env).toBaseIO with
  | .ok _ => return none
  | .error error => return some (toString error)

end Emot.Verdict
