module
public meta import Emot.Core.Source
public meta import Emot.Test.Tester
/- Where testing and guessing read their limits from the search's `Config`. -/
public meta section
namespace Emot.Guess

def options : SearchM Limits := limitsOf Limits

def newTester : SearchM Testing.Tester := do Testing.Tester.new (← options)

end Emot.Guess
