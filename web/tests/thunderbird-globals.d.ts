// As much of Thunderbird's insides as thunderbird.js uses.

declare namespace Thunderbird {
  interface Login {
    init(origin: string, form: null, realm: string, user: string, password: string, userField: "", passwordField: ""): void;
  }

  interface Message {
    messageId: string;
  }

  interface Folder {
    URI: string;
    messages: Iterable<Message>;
    getChildNamed(name: string): Folder | null;
    updateFolder(window: null): void;
  }

  /** The folders, the list of mail and the reader. */
  interface Panes extends Window {
    gFolder?: Folder;
    messageBrowser: { contentWindow: { gMessage?: Message; msgLoaded?: boolean } };
    displayFolder(uri: string): void;
    selectMessage(message: Message): void;
  }

  interface Tabs extends HTMLElement {
    currentAbout3Pane?: Panes | null;
  }
}

interface Window {
  MailServices: { accounts: { defaultAccount: { incomingServer: { rootFolder: Thunderbird.Folder } } } };
  composeEditorReady?: boolean;
}

declare const Cc: { "@mozilla.org/login-manager/loginInfo;1": { createInstance(kind: object): Thunderbird.Login } };
declare const Ci: { nsILoginInfo: object };
declare const Services: {
  logins: { addLoginAsync(login: Thunderbird.Login): Promise<Thunderbird.Login> };
  prefs: { setBoolPref(name: string, value: boolean): void; setIntPref(name: string, value: number): void };
};
