"""Closed classes of English words, in lower case."""

from ..word_sets import word_set

# The seven groups of Bergsma & Lin. The first four are also the gender/number classes.
MASC, FEM, NEUT, PLUR, SPEAKER, ADDRESSEE, SPEAKERS = range(7)
GENDERS = ("masc", "fem", "neut", "plur")
UNKNOWN_GENDER = "unknown"  # of a narrator who has no name
GROUP_FORMS = (
    "he him his himself",
    "she her hers herself",
    "it its itself",
    "they them their theirs themselves themself",
    "i me my mine myself",
    "you your yours yourself yourselves",
    "we us our ours ourselves",
)
GROUP_OF = {form: group for group, forms in enumerate(GROUP_FORMS) for form in forms.split()}
GROUP_NAMES = tuple(forms.split()[0] for forms in GROUP_FORMS)
REFLEXIVES = frozenset(form for form in GROUP_OF if "sel" in form)
ONES = word_set("one ones")

MALE_TITLES = word_set(
    "mr mister sir lord king prince duke earl baron count emperor tsar sultan sheikh pope father "
    "brother uncle master monsieur herr signor señor viscount marquis grandpa"
)
FEMALE_TITLES = word_set(
    "mrs ms miss madam madame mme mlle mademoiselle lady dame queen princess duchess baroness "
    "countess empress sister aunt auntie mother frau signora señora grandma granny"
)
MAIDEN_TITLES, MARRIED_TITLES = word_set("miss mademoiselle mlle"), word_set("mrs madame mme lady")
NEUTRAL_TITLES = word_set(
    "dr doctor prof professor president senator sen rep representative gov governor mayor judge "
    "justice minister prime secretary chancellor chairman chairwoman general gen colonel col major "
    "captain capt lieutenant lt sergeant sgt admiral commander inspector detective officer rev "
    "reverend bishop archbishop cardinal rabbi imam coach vice mx nurse ambassador councillor"
)
GENDERED_TITLES = MALE_TITLES | FEMALE_TITLES
TITLES = GENDERED_TITLES | NEUTRAL_TITLES
WRITTEN_TITLES = TITLES | {f"{title}." for title in TITLES}
INSIDE_NAMES = word_set("- . 's & of the de da del della di du la le van von der den bin ibn al el")
# What tells namesakes apart, as it is written after a name.
JUNIOR_AND_SENIOR = word_set("jr sr jr. sr.")
GENERATIONS = JUNIOR_AND_SENIOR | word_set("i ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi")
NAME_SUFFIXES = word_set("jr sr esq")
# Those that may describe an organisation whatever its name says.
GENERAL_ORGANISATION_NOUNS = word_set(
    "company firm corporation business group bank retailer manufacturer maker carmaker airline "
    "carrier chain startup insurer publisher broadcaster newspaper magazine studio agency charity "
    "organisation organization club band supplier regulator"
)
PLACE_NOUNS = word_set("city town village country nation state province county island region")

NAMING_WORDS = word_set("named called titled entitled dubbed nicknamed christened known identified")
FORMER_AND_LATTER = word_set("former latter")

DEFINITE = word_set("the this that these those")
INDEFINITE = word_set("a an another")
# A pronoun that one of these binds has no referent that could take its place.
BINDERS = word_set(
    "no few each every any neither either none nobody anybody anyone everybody everyone nothing "
    "anything everything whoever whichever whatever which what"
)
PLURAL_QUANTIFIERS = word_set("those both many several few some most all others none")
AMOUNTS = word_set(
    "dozens scores hundreds thousands millions billions lots lot couple number plenty"
)
DEMONSTRATIVES = word_set("this that these")
PHRASE_OPENERS = DEFINITE | INDEFINITE | word_set("my your his her its our their each every no")
PHRASE_BREAKS = word_set("of in on at for from with to who that which by")

SPEECH_VERBS = word_set(
    "say tell ask reply answer add whisper shout cry exclaim murmur mutter remark observe continue "
    "declare explain insist write state note comment claim admit argue warn suggest announce call "
    "recall respond retort repeat demand inquire enquire begin think sigh laugh snap yell scream "
    "protest plead promise urge complain conclude agree interrupt resume return stammer gasp groan "
    "growl mumble tweet testify assure beg confess joke boast sob object persist inform remind "
    "hiss roar breathe muse wonder offer grumble bark concede vow acknowledge interpose echo"
)
TELLING_VERBS = word_set("tell ask warn assure inform remind promise urge beg answer")
HEADINGS = word_set(
    "by name title note date subject from to cc sent re source image step tip update "
    "caution warning important hint example summary notice reminder edit ps disclaimer"
)
# Labels that tell a speaker's part, and are no name.
ROLES = word_set(
    "speaker person participant user assistant system developer tool bot ai human me you question "
    "answer agent customer client caller operator host guest interviewer interviewee moderator "
    "narrator witness court patient unknown"
)
SALUTATIONS = word_set("hi hello hey hiya dear dearest thanks thx cheers congrats")
GREETINGS = SALUTATIONS | word_set("morning afternoon evening welcome sorry congratulations bye")
SIGN_OFFS = word_set("sincerely faithfully yours regards wishes best love cheers thanks truly")
BEFORE_OWN_NAME = word_set("am 'm m im is 's s its me by as name names")
COMPARING = word_set(
    "differ difference different compare similar similarity same both between "
    "common than together versus vs"
)
TO_SEVERAL = word_set("all both guys everyone everybody folks anyone yourselves")
DOUBLE_QUOTES = word_set("\" « » `` ''")
SINGLE_QUOTES = word_set("' `")

# Nouns whose gender is part of their meaning, unlike "surgeon" or "nurse".
MALE_NOUNS = MALE_TITLES - {"count", "master"} | word_set(
    "man boy gentleman guy lad son husband dad daddy papa nephew grandfather grandson boyfriend "
    "widower groom bridegroom monk spokesman businessman fellow stepfather fiancé"
)
FEMALE_NOUNS = FEMALE_TITLES | word_set(
    "woman girl lass daughter wife mum mom mama mamma niece grandmother granddaughter girlfriend "
    "widow bride nun actress waitress hostess mistress maid spokeswoman businesswoman chairwoman "
    "heroine goddess landlady stepmother fiancée"
)
KIN_NOUNS = word_set(
    "son daughter child wife husband widow brother sister mother father uncle aunt niece nephew "
    "cousin grandson granddaughter grandfather grandmother heir"
)
CLAUSE_OPENERS = word_set("that to who whom which whether if how why what when for since")
PLURAL_OBJECTS = word_set("them us you these those which whom both several many few")

# What is said of a pleonastic "it".
WEATHER_VERBS = word_set("rain snow sleet drizzle")
WEATHER = WEATHER_VERBS | word_set("hail thunder rainy snowy sunny cloudy foggy windy stormy")
SURROUNDINGS = word_set(
    "pour freeze thaw cold hot warm chilly dark late early time noon midnight morning evening "
    "night dawn dusk daylight spring summer autumn winter"
)
LINKING_VERBS = word_set("be seem appear remain become feel look sound prove get turn happen")
EXTRAPOSING_VERBS = word_set(
    "take make find think consider occur matter help pay cost follow strike"
)
