/** WeChat's bot API as a transport of {@code front.chat}: signing in, messages and encrypted files. */
@NullMarked
package dev.wick.front.wechat;

import org.jspecify.annotations.NullMarked;
