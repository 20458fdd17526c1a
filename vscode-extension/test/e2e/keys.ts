/** Keys for the commands that every test runs, since the palette is slow to open. */
export const KEYS = {
  "workbench.action.showCommands": "F1",
  "workbench.action.closeAllGroups": "Alt+Shift+F6",
  "emberline.openProfile": "Alt+Shift+F7",
  "workbench.action.quickOpen": "Alt+Shift+F9",
};
