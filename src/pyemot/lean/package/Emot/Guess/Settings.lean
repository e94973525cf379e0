import Emot.Core.Source
import Emot.Guess.Options
/- Where guessing reads its limits. -/
namespace Emot.Guess

def options : SearchM GuessOptions := limitsOf GuessOptions

end Emot.Guess
