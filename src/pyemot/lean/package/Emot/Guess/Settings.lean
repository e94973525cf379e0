module
public meta import Emot.Core.Source
public meta import Emot.Guess.Options
/- Where guessing reads its limits. -/
public meta section
namespace Emot.Guess

def options : SearchM GuessOptions := limitsOf GuessOptions

end Emot.Guess
