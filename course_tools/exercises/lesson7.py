"""Lesson 7's project: a report on a table of the student's own, marked by hand.

The master repeats each rubric, since a student should see it before starting.
"""

from course_tools.exercises.judging.exercise import OpenTask

EXERCISES = [
    OpenTask(
        "7-the-table",
        "The question and the table",
        section="your-table",
        hints=[
            "Picture the moment at which the prediction is needed. Which columns exist by then?",
            "Could two rows come from the same person, object or day?",
        ],
        model_answer="""
        A forensic laboratory wants to know what kind of object a splinter of glass came from. The
        table is `glass.csv`, which comes with the course: 214 rows, 9 features and 6 classes. The
        largest class has 76 rows, and the smallest 9.

        `load_table` left out `id`, and rightly: the file is sorted by type, so the row's number
        gives the label away. It took the types' numbers as classes, which they are. The other
        columns are measured on the splinter itself, so all are known in time.

        Two rows are exact copies, so neither is tested by a model that trained on the other. The
        file does not say whether other splinters came from one pane. If they did, they fall on both
        sides of a fold, and every score below is too good.
        """,
        rubric=[
            (1, "Says who needs the prediction, and where the table came from."),
            (1, "Gives the rows, features and class counts, and answers each of the notes."),
            (
                2,
                "Checks for columns that leak the label, and for rows that are not separate cases.",
            ),
        ],
    ),
    OpenTask(
        "7-the-aim",
        "The aim, and a prediction",
        section="choose-your-aim",
        hints=[
            "Will someone act on a label, work down a list, or compute with a probability?",
            "Describe one row that the model gets wrong. Who pays, and how much?",
        ],
        model_answer="""
        The laboratory reports one type for each splinter, and has no reason to care more about
        any. The table's shares only reflect what was collected. So the aim is balanced accuracy.
        Log loss would suit a court that weighs a probability against other evidence, but it would
        let the three small classes count for little.

        I predict that the adjusted softmax will beat plain softmax. Plain softmax gives a class of
        17 rows a low prior, so it will seldom name it, and balanced accuracy charges a sixth of
        the score for that.
        """,
        rubric=[
            (2, "Derives the aim, and any costs, from how the answers will be used."),
            (1, "Says why one of the other aims would suit this use less well."),
            (1, "Makes a prediction with a reason from the course, whether or not it comes true."),
        ],
    ),
    OpenTask(
        "7-the-contest",
        "What the contest shows",
        section="is-the-difference-real",
        hints=[
            "Compare each gap with its noise. For your two methods, run `contest` with `only=`.",
            "Look at the widest interval. How many rows is it based on?",
        ],
        model_answer="""
        These are the lines that matter, from the contest on `glass.csv` with `Cs=[1, 10]`.

        | Method | Score | Gap | Noise |
        |:--|--:|--:|--:|
        | forest | 0.793 | | |
        | duplication | 0.714 | 0.079 | 0.135 |
        | adjusted softmax | 0.679 | 0.114 | 0.150 |
        | softmax | 0.618 | 0.175 | 0.117 |
        | baseline | 0.167 | 0.626 | 0.067 |

        In a contest between the two alone, the adjusted softmax leads plain softmax by 0.061, with
        a noise of 0.153. That leans towards my prediction, but is far from proving it.

        The forest leads the best linear method by 0.079, inside a noise of 0.135. So a linear model
        may be enough, but 214 rows could hide a real advantage of that size.

        The adjustment raises the recall of car windows from 0.09 (0.02 to 0.31) to 0.53 (0.31 to
        0.74). Type 2 pays, with a fall from 0.68 to 0.43. Type 6's recall of 0.94 rests on nine
        rows, and could be as low as 0.63.
        """,
        rubric=[
            (1, "Pastes the results, which name the file and the aim."),
            (2, "Tells real gaps from those within the noise, and returns to the prediction."),
            (2, "Says whether a linear model is enough, and how strong that evidence is."),
            (2, "Reads the recalls with their intervals: who gains, who pays, what is too small."),
        ],
    ),
    OpenTask(
        "7-the-recommendation",
        "Your recommendation",
        section="read-the-results",
        hints=[
            "If two methods tie, what else would the user care about?",
            "The score that you quote was picked from a dozen. Which way does that push it?",
        ],
        model_answer="""
        Use the forest. It came top, and the script that fits it ran and gave labels for the first
        five splinters. The adjusted softmax is within its noise, and has weights that an expert can
        inspect, but it scored 0.114 less. That is too much to give up on the chance that the gap is
        luck.

        Expect the forest to find about four in five splinters of a type, on average over the types.
        That figure is hopeful, since we chose the method after seeing its score, and it holds only
        for glass like that in the table. Three types have under 25 rows, so their recalls could be
        far out.

        Next, collect more car windows, containers and tableware, each from a separate object. Keep
        some back, and test the forest and the adjusted softmax on them once.
        """,
        rubric=[
            (2, "Chooses a method for stated reasons, and has run its script."),
            (2, "Says in plain words what to expect on new rows, and why it may be less."),
            (2, "Names the next step that would most improve the answer."),
        ],
    ),
]
