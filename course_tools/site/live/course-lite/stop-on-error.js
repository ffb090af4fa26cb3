// After any error JupyterLite drops every cell that is waiting, whatever the request's
// `stop_on_error` said. So a typo in one answer would end Run All.

/** Call it once the kernels are registered. */
export function honourStopOnError({ factories }) {
  for (const [name, create] of [...factories]) {
    factories.set(name, async (options) => {
      const sendMessage = (message) => {
        const isReply = message.header.msg_type === "execute_reply";
        // The one kind of error after which JupyterLite leaves its queue alone.
        if (isReply && kernel.parent.content.stop_on_error === false) {
          message.metadata.cause = "interrupt";
        }
        options.sendMessage(message);
      };
      const kernel = await create({ ...options, sendMessage });
      return kernel;
    });
  }
}
