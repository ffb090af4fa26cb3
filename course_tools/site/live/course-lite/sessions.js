// JupyterLite hands a new notebook the session of any other with the same file name, as a lesson
// and its exercises have, and JupyterLab then shuts that session down.

// JupyterLab asks with a path that is unique, and sets the true path and name afterwards.
export function keepSessionsApart(sessions) {
  const startNew = sessions.startNew.bind(sessions);
  sessions.startNew = (options, ...rest) => startNew({ ...options, name: options.path }, ...rest);
}
