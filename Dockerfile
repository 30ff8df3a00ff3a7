FROM python:3.11-slim AS build
RUN apt-get update && apt-get install -y --no-install-recommends build-essential
RUN python -m venv /opt/glossator
ENV PATH=/opt/glossator/bin:$PATH PIP_NO_CACHE_DIR=1
RUN pip install torch==2.13.0 --index-url https://download.pytorch.org/whl/cpu
# Annoy's own flags include -march=native, which would tie the image to the CPU that built it.
ENV ANNOY_COMPILER_ARGS=-O3,-ffast-math,-fno-associative-math,-fpermissive,-std=c++14,-DANNOYLIB_MULTITHREADED_BUILD
COPY pyproject.toml README.md LICENSE /source/
COPY label_config /source/label_config
COPY models /source/models
COPY backend /source/backend
RUN pip install "/source[postgres]"

FROM python:3.11-slim
RUN apt-get update && apt-get install -y --no-install-recommends libgomp1 && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home --uid 1000 glossator && install -d -o glossator -m 700 /data
COPY --from=build /opt/glossator /opt/glossator
ENV PATH=/opt/glossator/bin:$PATH GLOSSATOR_DATA_DIR=/data HF_HOME=/data/hub
USER glossator
VOLUME /data
EXPOSE 9090
CMD ["glossator", "serve", "--host", "0.0.0.0"]
