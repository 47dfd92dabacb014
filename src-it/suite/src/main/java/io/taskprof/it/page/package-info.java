/** Drives the HTML pages in headless Chromium, and generates jobs of any size for them. */
package io.taskprof.it.page;
