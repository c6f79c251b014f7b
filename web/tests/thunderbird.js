// Functions that run inside Thunderbird's windows. tests/all/mail_programs/thunderbird.rs calls them.
/* global Cc, Ci, Services */
/* exported savePassword, setStyle, showsLetter, isReadyForTyping */

/**
 * @param {string} user
 * @param {string} password
 */
async function savePassword(user, password) {
  for (const server of ["imap://127.0.0.1", "smtp://127.0.0.1"]) {
    const login = Cc["@mozilla.org/login-manager/loginInfo;1"].createInstance(Ci.nsILoginInfo);
    login.init(server, null, server, user, password, "", "");
    await Services.logins.addLoginAsync(login);
  }
}

/**
 * @param {boolean} isHtml
 * @param {boolean} isAboveQuotation
 */
function setStyle(isHtml, isAboveQuotation) {
  Services.prefs.setBoolPref("mail.identity.id1.compose_html", isHtml);
  Services.prefs.setIntPref("mail.identity.id1.reply_on_top", isAboveQuotation ? 1 : 0);
}

/**
 * Takes the next step towards showing this letter, and says whether it is shown.
 * @param {string} messageId
 */
function showsLetter(messageId) {
  const tabs = /** @type {Thunderbird.Tabs | null} */ (document.getElementById("tabmail"));
  const panes = tabs?.currentAbout3Pane;
  if (panes?.document.readyState !== "complete") return false;

  const inbox = window.MailServices.accounts.defaultAccount.incomingServer.rootFolder.getChildNamed("INBOX");
  if (!inbox) return false;
  if (panes.gFolder !== inbox) {
    panes.displayFolder(inbox.URI);
    return false;
  }
  const letter = [...inbox.messages].find((message) => message.messageId === messageId);
  if (!letter) {
    inbox.updateFolder(null);
    return false;
  }

  const reader = panes.messageBrowser.contentWindow;
  if (reader.gMessage?.messageId !== messageId) {
    panes.selectMessage(letter);
    return false;
  }
  return reader.msgLoaded;
}

function isReadyForTyping() {
  return window.composeEditorReady === true && document.activeElement?.id === "messageEditor";
}
