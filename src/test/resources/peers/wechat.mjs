// Drives Tencent's client against the address in the second argument, and prints what it got. The first is its folder.
import {registerHooks} from 'node:module';

// The package is a plugin. These are all that it needs of its host here.
const host = `export const resolvePreferredOpenClawTmpDir = () => process.cwd();
  export const normalizeAccountId = id => id;
  export const withFileLock = (file, options, work) => work();`;
registerHooks({
  resolve: (name, context, next) =>
    name.startsWith('openclaw/') ? {url: 'data:text/javascript,' + encodeURIComponent(host), shortCircuit: true} : next(name, context),
});

const [folder, baseUrl] = process.argv.slice(2);
const [api, send, upload, download] = await Promise.all(
  ['api/api', 'messaging/send', 'cdn/upload', 'cdn/pic-decrypt'].map(name => import(`${folder}/${name}.js`)));

// Its own sign-in has a fixed address, so these two requests are made with its lower functions.
const code = JSON.parse(await api.apiPostFetch({baseUrl, endpoint: 'ilink/bot/get_bot_qrcode?bot_type=3', body: '{"local_token_list":[]}'}));
const signIn = JSON.parse(await api.apiGetFetch({baseUrl, endpoint: `ilink/bot/get_qrcode_status?qrcode=${code.qrcode}`}));
const session = {baseUrl: signIn.baseurl, token: signIn.bot_token};
const to = signIn.ilink_user_id;

await api.notifyStart(session);
const [message] = (await api.getUpdates(session)).msgs;
console.log('message', message.message_id);
const {media} = message.item_list[0].file_item;
console.log('file', String(await download.downloadAndDecryptBuffer('', media.aes_key, baseUrl, 'file', media.full_url)));

const opts = {...session, contextToken: message.context_token};
const {typing_ticket} = await api.getConfig({...opts, ilinkUserId: to});
await api.sendTyping({...session, body: {ilink_user_id: to, typing_ticket, status: 1}});
console.log('sent', (await send.sendMessageWeixin({to, text: '你好', opts})).serverMessageId);
const file = {filePath: 'out.txt', toUserId: to, opts, cdnBaseUrl: baseUrl};
await send.sendFileMessageWeixin({to, fileName: 'out.txt', uploaded: await upload.uploadFileAttachmentToWeixin(file), opts});
await send.sendImageMessageWeixin({to, uploaded: await upload.uploadFileToWeixin(file), opts});
await send.sendMessageWeixin({to, text: 'one too many', opts}).catch(error => console.log('refused', /ret=(-\d+)/.exec(error.message)[1]));
console.log('stale', (await api.getUpdates({...session, token: 'old'})).errcode);
await api.notifyStop(session);
