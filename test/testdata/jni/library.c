#include <jni.h>
#include <pthread.h>
#include <stdarg.h>

static JavaVM *vm;
static jclass home;

static jint twice(JNIEnv *env, jclass c, jint n) { return 2 * n; }

jint JNI_OnLoad(JavaVM *given, void *reserved) {
    JNIEnv *env;
    vm = given;
    (*vm)->GetEnv(vm, (void **) &env, JNI_VERSION_10);
    home = (*env)->NewGlobalRef(env, (*env)->FindClass(env, "NativeLibrary"));
    (*env)->RegisterNatives(env, home, &(JNINativeMethod) {"twice", "(I)I", twice}, 1);
    return JNI_VERSION_10;
}

static jobject with_list(JNIEnv *env, jmethodID method, ...) {
    va_list list;
    va_start(list, method);
    jobject result = (*env)->CallStaticObjectMethodV(env, home, method, list);
    va_end(list);
    return result;
}

jobject Java_NativeLibrary_echo(JNIEnv *env, jclass c, jint form, jbyte b, jfloat f, jlong j, jchar ch, jdouble d, jobject o, jboolean z, jshort s) {
    jmethodID list = (*env)->GetStaticMethodID(env, c, "list", "(BFJCDLjava/lang/Object;ZS)Ljava/lang/Object;");
    jvalue values[] = {{.b = b}, {.f = f}, {.j = j}, {.c = ch}, {.d = d}, {.l = o}, {.z = z}, {.s = s}};
    return form == 0 ? (*env)->CallStaticObjectMethod(env, c, list, b, f, j, ch, d, o, z, s)
         : form == 1 ? with_list(env, list, b, f, j, ch, d, o, z, s)
                     : (*env)->CallStaticObjectMethodA(env, c, list, values);
}

void Java_NativeLibrary_count(JNIEnv *env, jobject self) {
    jfieldID count = (*env)->GetFieldID(env, home, "count", "J");
    (*env)->SetLongField(env, self, count, (*env)->GetLongField(env, self, count) + 1);
}

jint Java_NativeLibrary_sum_1of___3III(JNIEnv *env, jclass c, jintArray array, jint start, jint length) {
    jint region[8] = {0}, *all = (*env)->GetPrimitiveArrayCritical(env, array, NULL);
    all[0]++;
    (*env)->ReleasePrimitiveArrayCritical(env, array, all, 0);
    (*env)->GetIntArrayRegion(env, array, start, length, region);
    return region[0] + region[1] + region[2];
}

jobject Java_NativeLibrary_lastOf(JNIEnv *env, jclass c, jint count) {
    jobject previous = NULL;
    (*env)->PushLocalFrame(env, 4);
    for (int i = 0; i < count; i++) {
        jobject next = (*env)->NewStringUTF(env, i % 2 ? "odd \xc3\xa9" : "even");
        (*env)->DeleteLocalRef(env, previous);
        previous = next;
    }
    (*env)->CallStaticVoidMethod(env, c, (*env)->GetStaticMethodID(env, c, "collect", "()V"));
    return (*env)->PopLocalFrame(env, previous);
}

static void *visitor(void *unused) {
    JNIEnv *env;
    (*vm)->AttachCurrentThread(vm, (void **) &env, &(JavaVMAttachArgs) {JNI_VERSION_10, "visitor", NULL});
    (*env)->CallStaticVoidMethod(env, home, (*env)->GetStaticMethodID(env, home, "collect", "()V"));
    (*vm)->DetachCurrentThread(vm);
    return NULL;
}

void Java_NativeLibrary_visit(JNIEnv *env, jclass c) {
    pthread_t thread;
    pthread_create(&thread, NULL, visitor, NULL);
    pthread_join(thread, NULL);
}

void Java_NativeLibrary_enter(JNIEnv *env, jclass c, jobject o) { (*env)->MonitorEnter(env, o); }

void Java_NativeLibrary_leave(JNIEnv *env, jclass c, jobject o) { (*env)->MonitorExit(env, o); }
