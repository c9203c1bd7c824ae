"""The word lists that the rules consult, as lower-case lemmas."""

from __future__ import annotations


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


BUILDING_PARTS = word_set("""
    aisle attic balcony banister basement bathroom bedroom ceiling cellar chimney closet corridor
    courtyard dome door doorstep doorway driveway elevator entrance entryway exit facade façade
    fireplace floor foyer garage gate hall hallway kitchen lobby loft lounge mantel pantry patio
    porch rafter restroom roof rooftop room shutter stair staircase stairway stairwell steeple
    terrace threshold toilet veranda wall window windowsill
""")
RELATIVES = word_set("""
    ancestor aunt boyfriend bride brother brother-in-law child cousin dad daughter daughter-in-law
    descendant father father-in-law fiance fiancee fiancé fiancée friend girlfriend grandchild
    granddaughter grandfather grandma grandmother grandpa grandparent grandson groom heir husband
    kin mom mother mother-in-law mum nephew niece parent partner relative sibling sister
    sister-in-law son son-in-law spouse stepdaughter stepfather stepmother stepson uncle widow
    widower wife
""")
PUBLIC_OFFICES = word_set("""
    ambassador chancellor congressman congresswoman councillor councilor emperor empress governor
    king lawmaker legislator mayor minister monarch official premier president queen senator
    sheriff sultan viceroy
""")
PROFESSIONAL_ROLES = word_set("""
    accountant administrator adviser advisor analyst assistant attorney boss captain ceo chair
    chairman chairperson chairwoman chief clerk coach commander consultant coordinator curator dean
    deputy director editor employee engineer executive founder lawyer leader lecturer manager
    officer president principal professor researcher secretary spokesman spokesperson spokeswoman
    staff supervisor teacher treasurer trustee worker
""")
LIGHT_HEADS = word_set("""
    bit day hour kind lot matter minute moment month number one part percent sort stuff thing time
    type way week year %
""")
PERCENT = word_set("% percent cent pct")
QUANTIFIERS = word_set("all any both each either few many most neither none several some half")
COMPARATIVE_MARKERS = word_set("""
    additional alternative another comparable different else equivalent extra fewer further
    identical less more opposite other others same similar such
""")
INDEFINITE_DETERMINERS = word_set("a an any another some no each every")
# Places that are not countries, states or cities, by a word of their name.
NOT_POLITICAL = word_set("""
    airport avenue bay beach bridge building canyon castle cathedral center centre church college
    creek desert forest garden hall hill hotel house lake mount mountain museum ocean palace park
    river road school sea square stadium station street temple theater theatre tower university
    valley
""")

COMPARING_ADJECTIVES = word_set("""
    additional different further new next previous same similar such
""")
ORDINALS = word_set("first second third fourth fifth sixth last final")
BODY_PARTS = word_set("""
    ankle arm body brain cheek chest chin ear elbow eye face finger flesh foot forehead hair hand
    head heart hip knee leg lip mouth muscle neck nose shoulder skin stomach throat thumb toe tongue
    tooth waist wrist
""")
PERSONAL_NOUNS = word_set("""
    age bed biography career childhood death education family home legacy life retirement school
    work
""")
CIVIC_NOUNS = word_set("""
    airport area beach border capital center centre city climate coast community country
    countryside downtown east economy government harbor harbour inhabitant island local north
    outskirt police population region resident river south state street suburb tourist town west
""")
LOCAL_ADJECTIVES = word_set("local national nearby nearest neighboring regional surrounding")
WEEKDAYS = word_set("monday tuesday wednesday thursday friday saturday sunday")
MONTHS = word_set("""
    january february march april may june july august september october november december
""")
SEASONS = word_set("autumn fall season spring summer winter")
PARTS_OF_DAY = word_set("afternoon evening morning night")
DEICTIC_TIMES = word_set("ago future past today tomorrow tonight yesterday")
DEICTIC_ADJECTIVES = word_set("coming last next past recent")

# The two ends of the scale on which a table of argument-taking ratios is read.
ARGUMENT_TAKERS = word_set("""
    beginning brother capital cause director edge end father husband leader member origin owner
    part purpose result son wife
""")
STAND_ALONE_NOUNS = word_set("""
    animal bird car child city country day door food game house man money music river school tree
    water woman
""")
