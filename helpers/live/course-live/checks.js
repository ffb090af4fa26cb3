// A kernel never hears of a cell that is edited or emptied and not run, so a check is sent the code
// on the screen. course_tools/exercises/judging/cell_runs.py compares it with the code that ran.
const SET_UP = "from course_tools.exercises import";
const ASKS = /\b(check|progress)\(/;

export function informChecks({ model, sessionContext }) {
  const codeOnScreen = () =>
    model.sharedModel.cells
      .filter((cell) => cell.cell_type === "code")
      .map((cell) => cell.getSource());

  sessionContext.kernelChanged.connect((_, { newValue: kernel }) => {
    if (!kernel) return;
    const request = kernel.requestExecute.bind(kernel);
    kernel.requestExecute = (content, disposeOnDone, metadata) => {
      const code = codeOnScreen();
      if (!code.some((source) => source.includes(SET_UP))) {
        return request(content, disposeOnDone, metadata);
      }
      // An error in one exercise stops no other, even in a cell that the learner has added.
      const goingOn = content.code.includes(SET_UP) ? content : { ...content, stop_on_error: false };
      const informed = ASKS.test(content.code) ? { ...metadata, course_code: code } : metadata;
      return request(goingOn, disposeOnDone, informed);
    };
  });
}
