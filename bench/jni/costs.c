#include <jni.h>

void Java_JniCosts_empty(JNIEnv *env, jclass c) {}

void Java_JniCosts_callBack(JNIEnv *env, jclass c, jint count) {
    jmethodID target = (*env)->GetStaticMethodID(env, c, "target", "(I)I");
    for (jint i = 0; i < count; i++) (*env)->CallStaticIntMethod(env, c, target, i);
}

void Java_JniCosts_copyRegion(JNIEnv *env, jclass c, jintArray array, jint count) {
    jint region[16];
    for (jint i = 0; i < count; i++) (*env)->GetIntArrayRegion(env, array, i & 7, 16, region);
}
