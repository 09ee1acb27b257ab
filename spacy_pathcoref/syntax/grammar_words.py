"""The English words that resolved text must know to stay grammatical, in lower case."""

from ..word_sets import word_set
from . import lexicon


def _phrases(text: str) -> list[str]:
    return text.split(",")


POSSESSIVES = word_set("my mine your yours our ours his hers its their theirs")  # "her" may be one
TO_THE_OTHER = {"my": "your", "our": "your", "your": "my"}  # as the other party says them
NOMINATIVES = word_set("he she it they")
OBJECTS = word_set("me us you him her it them")
RELATIVES = word_set("who whom whose")
FLOATING_QUANTIFIERS = word_set("all both each two three four")
HONORIFICS = word_set(
    "majesty majesties highness highnesses excellency holiness lordship ladyship eminence"
)
# "On her own" and "a room of her own" have no form with a noun.
BEFORE_IDIOMATIC_OWN = word_set("on of into hold holds held holding")
PERCEPTION_VERBS = word_set("see hear watch find leave keep catch notice feel send")
GIVING_VERBS = word_set("give grant hand lend offer owe teach")
NAMING_VERBS = word_set("appoint call elect make name")
# These follow "it's" and "they're", and hardly ever "its" or "their".
AFTER_CONTRACTION = word_set("not been got gonna too so like just also still ok okay")
SUBORDINATORS = word_set("because cause cos but although though so if when unless while")
# In capitals, "IT" is the department after one of these verbs or before one of these nouns.
BEFORE_DEPARTMENT = word_set("ask call contact email phone ring notify inform tell consult alert")
AFTER_DEPARTMENT = word_set(
    "department dept support helpdesk desk team staff services service systems security manager "
    "policy admin guy guys infrastructure equipment"
)
BEFORE_MENTIONED = word_set("pronoun pronouns singular plural generic dummy")
ARGUMENT_PREPOSITIONS = word_set("to at for with on upon from of against")
CLAUSE_TAKERS = word_set("say think hope guess reckon suppose swear bet insist wish")
# Only a word that is known to be no name gets an article, and "the mum" would be another person.
USED_AS_NAMES = word_set("mum mom dad daddy mama mamma papa grandma grandpa granny auntie guy")
PERSON_NOUNS = (
    lexicon.MALE_NOUNS
    | lexicon.FEMALE_NOUNS
    | lexicon.NEUTRAL_TITLES
    | word_set(
        "patient customer client user caller tenant landlord driver suspect victim witness student "
        "teacher child baby teenager employee manager owner author defendant plaintiff applicant"
    )
)

PERSON_ENDINGS = ("person", "ist", "ian", "ant", "ee")
GROUP_NOUNS = (
    lexicon.GENERAL_ORGANISATION_NOUNS
    | lexicon.PLACE_NOUNS
    | word_set(
        "team family couple pair crew staff committee council government board jury crowd army "
        "party union department office court school university hospital church community public "
        "audience class side squad panel commission administration ministry management opposition "
        "delegation enemy press shop store restaurant hotel vendor seller buyer provider "
        "developer maintainer member reader player friend partner parent neighbour neighbor kid "
        "candidate worker"
    )
)

# No definite phrase says the same as one that begins with one of these.
NON_REFERRING = lexicon.BINDERS | word_set(
    "someone somebody something half much more less fewer enough whom who"
)
# These bind a pronoun only in their own sentence: "Most drivers think they are careful".
WEAK_BINDERS = word_set("most many")
MEASURES = word_set("% percent cent")

# Clitics are spelt without their apostrophe. "'s" and "'d" depend on the verb after them.
CLITICS = {"s": "is", "re": "are", "ve": "have", "ll": "will", "d": "would"}
SINGULAR_VERBS = {"are": "is", "were": "was", "have": "has", "do": "does"}
PLURAL_VERBS = {singular: plural for plural, singular in SINGULAR_VERBS.items()}
AUXILIARIES = frozenset({*SINGULAR_VERBS, *PLURAL_VERBS}) | word_set(
    "had did will wo would shall sha should can ca could may might must ai need ought"
)
# Whatever the tagger says, these may be in the past tense, which has no number.
PAST_LOOKALIKES = word_set("lay put set cut hit let cost read shut quit beat spread hurt found saw")
# Set phrases, in which a name would sound wrong.
FORMULAS = frozenset(
    {
        ("thank", "you"),
        ("bless", "you"),
        ("mind", "you"),
        ("excuse", "me"),
        ("oh", "my"),
        ("dear", "me"),
        ("pardon", "me"),
    }
)
ASIDES = frozenset(
    {("you", "know"), ("you", "see"), ("i", "mean"), ("i", "see"), ("i", "guess"), ("i", "suppose")}
)
# After I or you, these are no ordinary verbs.
COLLOQUIAL = word_set("ai better got gon wanna gotta gonna dunno dare who")
NEGATIONS = word_set("not n't n’t nt")
# Participles that have no passive, so that "'s" before them is "has".
ACTIVE_PARTICIPLES = word_set(
    "been got gotten had come become arrived died fallen happened risen lived stayed slept seemed "
    "appeared disappeared vanished remained failed tried wanted managed promised refused grown"
)
# "It's called a loom" is passive although a noun follows.
NAMING_PARTICIPLES = word_set("called named considered nicknamed termed dubbed deemed")

UNMARKED_PLURALS = word_set("people police cattle folk clergy children men women")
SINGULARS_IN_S = word_set(
    "news series species means headquarters politics physics mathematics economics athletics "
    "measles diabetes data media"
)
PLURALS_ONLY = word_set(
    "trousers pants jeans shorts scissors clothes police cattle spectacles goods pyjamas pajamas"
)
# Most nouns in -o take a plain -s, and so do those whose -ch is a k.
PLURALS_IN_OES = word_set(
    "buffalo cargo domino echo embargo hero mango mosquito motto potato superhero tomato tornado "
    "torpedo veto volcano"
)
HARD_CH = tuple(word_set("narch riarch garch rarch epoch tech loch eunuch stomach tych czech mech"))
LATIN_SINGULARS = {f"{noun[:-2]}ices": noun for noun in ("index", "vertex", "matrix", "appendix")}
# In "the steel bridge and the wooden one", the material is what differs.
MATERIALS = word_set(
    "steel iron wood wooden stone brick glass plastic paper metal gold golden silver copper brass "
    "leather cotton wool woollen woolen silk concrete rubber oak clay tin cardboard"
)
# After one of these a bare "one" counts, and cannot become "a".
COUNTING_WORDS = word_set("only just least than exactly but except even not about")
BEFORE_NOUN = word_set("a an the this every each another which any either neither")
# A bare "one" before one of these is part of an expression.
AFTER_FIXED_ONE = word_set("or another after by more such each apiece")

NUMBER_WORDS = word_set(
    "two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred "
    "thousand million billion dozen"
)
APPROXIMATORS = _phrases(
    "about,around,nearly,almost,over,under,some,roughly,approximately,at least,at most,up to,"
    "more than,less than,fewer than,as many as,an estimated,a further,a total of,another"
)
# What "the" takes the place of. Longer ones come before their own beginnings.
INDEFINITE_OPENERS = _phrases(
    "a lot of,a number of,a large number of,a couple of,a few,a great many,a good many,a certain,"
    "lots of,plenty of,dozens of,scores of,tens of thousands of,hundreds of thousands of,"
    "hundreds of,thousands of,millions of,such an,such a,quite an,quite a,an,a,some,several,"
    "so many,too many,many,most,all,both,numerous,multiple,various,certain,whose"
)
