// @ts-check

/**
 * @param {import("probot").Probot} app
 * @returns {void}
 */
export default function emptyHandler(app) {
  app.on("issue_comment.created", async () => {});
}
